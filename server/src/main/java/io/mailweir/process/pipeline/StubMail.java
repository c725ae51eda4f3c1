package io.mailweir.process.pipeline;

import io.mailweir.api.Attachment;
import io.mailweir.api.Kind;
import io.mailweir.api.Mail;
import io.mailweir.api.Recipient;
import io.mailweir.core.derive.Trail;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link Stub} as a mail. Asking for a text that was removed leaves an extension's fact as it was. */
record StubMail(Stub stub, Mail header, boolean hasText) implements Mail {
    @Override
    public List<String> headers(String name) {
        return header.headers(name);
    }

    @Override
    public Kind kind() {
        return stub.verdict().kind();
    }

    @Override
    public List<Recipient> recipients() {
        return stub.verdict().recipients();
    }

    @Override
    public @Nullable String originalMessageId() {
        return stub.verdict().originalMessageId();
    }

    @Override
    public @Nullable String originalSender() {
        return stub.verdict().originalSender();
    }

    @Override
    public @Nullable Recipient unnamedRecipient() {
        return stub.verdict().unnamedRecipient();
    }

    @Override
    public @Nullable String messageId() {
        return header.messageId();
    }

    @Override
    public @Nullable String from() {
        return header.from();
    }

    @Override
    public List<String> to() {
        return header.to();
    }

    @Override
    public List<String> cc() {
        return header.cc();
    }

    @Override
    public List<String> replyTo() {
        return header.replyTo();
    }

    @Override
    public @Nullable String subject() {
        return header.subject();
    }

    @Override
    public @Nullable Instant date() {
        return header.date();
    }

    @Override
    public @Nullable String inReplyTo() {
        return header.inReplyTo();
    }

    @Override
    public List<String> references() {
        return header.references();
    }

    @Override
    public @Nullable String text() {
        return withText().text();
    }

    @Override
    public @Nullable String html() {
        return withText().html();
    }

    @Override
    public @Nullable String replyText() {
        return withText().replyText();
    }

    @Override
    public List<Attachment> attachments() {
        return stub.attachments();
    }

    @Override
    public List<String> problems() {
        return stub.verdict().problems();
    }

    private Stub withText() {
        if (!hasText) {
            throw new Trail.Gone("retention has removed the mail's text");
        }
        return stub;
    }
}
