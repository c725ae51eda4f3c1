package io.mailweir.process.pipeline;

import io.mailweir.api.Attachment;
import io.mailweir.api.Mail;
import io.mailweir.core.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of a message that is not stored twice, but read from the raw mail whenever it is shown. */
record MessageContent(
        List<String> to,
        List<String> cc,
        List<String> replyTo,
        @Nullable String inReplyTo,
        List<String> references,
        @Nullable String text,
        @Nullable String html,
        boolean truncated,
        List<AttachmentView> attachments) {

    record AttachmentView(@Nullable String filename, String contentType, long size, String url) {}

    /** Cuts the text and the HTML at {@code maxChars} each, which {@code truncated} then tells. */
    static MessageContent of(long messageId, @Nullable Mail mail, int maxChars) {
        if (mail == null) {
            return new MessageContent(List.of(), List.of(), List.of(), null, List.of(), null, null, false, List.of());
        }
        List<AttachmentView> attachments = new ArrayList<>();
        for (Attachment attachment : mail.attachments()) {
            String url = "/v1/messages/" + messageId + "/attachments/" + attachments.size();
            attachments.add(
                    new AttachmentView(attachment.filename(), attachment.contentType(), attachment.size(), url));
        }
        String text = mail.text();
        String html = mail.html();
        boolean truncated = Stream.of(text, html).anyMatch(body -> body != null && body.length() > maxChars);
        return new MessageContent(
                mail.to(),
                mail.cc(),
                mail.replyTo(),
                mail.inReplyTo(),
                mail.references(),
                Texts.cut(text, maxChars),
                Texts.cut(html, maxChars),
                truncated,
                attachments);
    }
}
