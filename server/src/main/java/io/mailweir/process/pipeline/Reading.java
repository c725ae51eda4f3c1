package io.mailweir.process.pipeline;

import io.mailweir.api.Mail;
import io.mailweir.core.Failure;
import io.mailweir.parser.MailReader;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * A stored mail after the parser has been at it.
 *
 * @param mail null when the parser failed, which the facts then say
 */
record Reading(@Nullable Mail mail, MailFacts facts) {
    /** A failure of the store is thrown, since it says nothing about the mail. */
    static Reading of(InputStream raw) {
        try {
            Mail mail = MailReader.read(raw);
            return new Reading(mail, MailFacts.of(mail));
        } catch (Failure e) {
            throw e;
        } catch (IOException | RuntimeException | StackOverflowError e) {
            return new Reading(null, MailFacts.unreadable(e));
        }
    }
}
