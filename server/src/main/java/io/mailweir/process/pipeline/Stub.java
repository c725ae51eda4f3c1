package io.mailweir.process.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mailweir.api.Attachment;
import io.mailweir.api.Mail;
import io.mailweir.api.Verdict;
import io.mailweir.core.Json;
import io.mailweir.parser.MailReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What retention leaves in place of a mail's bytes: its header, and what was read from the rest.
 *
 * @param header one character for each byte
 */
record Stub(
        String header,
        Verdict verdict,
        List<Attachment> attachments,
        @Nullable String text,
        @Nullable String html,
        @Nullable String replyText) {
    static Stub of(byte[] header, Mail mail) {
        return new Stub(
                new String(header, ISO_8859_1),
                new Verdict(
                        mail.kind(),
                        mail.originalMessageId(),
                        mail.originalSender(),
                        mail.recipients(),
                        mail.unnamedRecipient(),
                        mail.problems()),
                mail.attachments(),
                mail.text(),
                mail.html(),
                mail.replyText());
    }

    static Stub read(InputStream stored) throws IOException {
        return Json.MAPPER.readValue(stored.readAllBytes(), Stub.class);
    }

    Stub withoutText() {
        return new Stub(header, verdict, attachments, null, null, null);
    }

    Mail readHeader() {
        return MailReader.readHeader(header.getBytes(ISO_8859_1));
    }
}
