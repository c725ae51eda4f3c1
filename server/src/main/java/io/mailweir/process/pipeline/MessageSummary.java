package io.mailweir.process.pipeline;

import io.mailweir.api.Kind;
import io.mailweir.core.mailstore.StoredMessage;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A message as lists show it. What is read from the mail is null until it has been processed. */
public record MessageSummary(
        String id,
        String mailbox,
        Instant receivedAt,
        long size,
        @Nullable Kind kind,
        @Nullable String messageId,
        @Nullable String from,
        @Nullable String subject,
        @Nullable Instant date,
        @Nullable String error) {

    static MessageSummary of(StoredMessage message, @Nullable MailFacts facts) {
        String id = String.valueOf(message.id());
        return facts == null
                ? new MessageSummary(
                        id, message.mailbox(), message.receivedAt(), message.size(), null, null, null, null, null, null)
                : new MessageSummary(
                        id,
                        message.mailbox(),
                        message.receivedAt(),
                        message.size(),
                        facts.kind(),
                        facts.messageId(),
                        facts.from(),
                        facts.subject(),
                        facts.date(),
                        facts.error());
    }
}
