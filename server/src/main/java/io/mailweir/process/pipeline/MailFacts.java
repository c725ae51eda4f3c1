package io.mailweir.process.pipeline;

import io.mailweir.api.Kind;
import io.mailweir.api.Mail;
import io.mailweir.api.Recipient;
import io.mailweir.core.Failure;
import io.mailweir.core.Texts;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was read from a mail. It is stored as one JSON bundle, so a new field must be optional.
 *
 * @param error what kept the mail from being read whole
 */
record MailFacts(
        Kind kind,
        @Nullable String messageId,
        @Nullable String from,
        @Nullable String subject,
        @Nullable Instant date,
        @Nullable String originalMessageId,
        List<Recipient> recipients,
        @Nullable String error) {

    /** A line's length by RFC 5322. The bundle is copied into lists and events, and the raw mail keeps the rest. */
    private static final int MAX_FIELD_CHARS = 998;

    static MailFacts of(Mail mail) {
        return new MailFacts(
                mail.kind(),
                shorten(mail.messageId()),
                shorten(mail.from()),
                shorten(mail.subject()),
                mail.date(),
                shorten(mail.originalMessageId()),
                mail.recipients(),
                mail.problems().isEmpty() ? null : String.join("; ", mail.problems()));
    }

    static MailFacts unreadable(Throwable error) {
        return new MailFacts(
                Kind.MESSAGE,
                null,
                null,
                null,
                null,
                null,
                List.of(),
                "the mail could not be read: " + Failure.describe(error));
    }

    private static @Nullable String shorten(@Nullable String text) {
        return Texts.cut(text, MAX_FIELD_CHARS);
    }
}
