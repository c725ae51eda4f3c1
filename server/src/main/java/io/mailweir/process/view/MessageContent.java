package io.mailweir.process.view;

import io.mailweir.api.Attachment;
import io.mailweir.api.Mail;
import io.mailweir.core.Texts;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.parser.Objection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a message that is not stored twice, but read from the raw mail whenever it is shown.
 *
 * @param unsafeBecause why it is not safe to answer
 */
record MessageContent(
        List<String> to,
        List<String> cc,
        List<String> replyTo,
        @Nullable String inReplyTo,
        List<String> references,
        @Nullable String text,
        @Nullable String html,
        @Nullable String replyText,
        boolean truncated,
        boolean safeToAnswer,
        @Nullable Objection unsafeBecause,
        List<AttachmentView> attachments) {

    /** The URL is null once retention has removed it. */
    record AttachmentView(
            @Nullable String filename,
            String contentType,
            long size,
            @Nullable String url) {}

    /** Cuts each text at {@code maxChars}, which {@code truncated} then tells. */
    static MessageContent of(StoredMessage message, Mail mail, @Nullable Objection objection, int maxChars) {
        List<AttachmentView> attachments = new ArrayList<>();
        for (Attachment attachment : mail.attachments()) {
            String url =
                    message.isWhole() ? "/v1/messages/" + message.id() + "/attachments/" + attachments.size() : null;
            attachments.add(new AttachmentView(
                    FileNames.safe(attachment.filename()), attachment.contentType(), attachment.size(), url));
        }
        boolean hasText = message.body().kept() != StoredMessage.Kept.HEADER;
        String text = hasText ? mail.text() : null;
        String html = hasText ? mail.html() : null;
        return new MessageContent(
                mail.to(),
                mail.cc(),
                mail.replyTo(),
                mail.inReplyTo(),
                mail.references(),
                Texts.cut(text, maxChars),
                Texts.cut(html, maxChars),
                hasText ? Texts.cut(mail.replyText(), maxChars) : null,
                Stream.of(text, html).anyMatch(body -> body != null && body.length() > maxChars),
                objection == null,
                objection,
                attachments);
    }
}
