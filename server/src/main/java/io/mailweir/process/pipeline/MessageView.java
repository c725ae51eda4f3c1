package io.mailweir.process.pipeline;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.mailweir.core.mailstore.Delivery;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.core.mailstore.Trace;
import io.mailweir.process.bounce.RecipientView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message's facts and envelope. An event keeps this much, and gets the {@link MessageContent} when it is sent. */
record MessageView(
        @JsonUnwrapped MessageSummary summary,
        EnvelopeView envelope,
        @Nullable String originalMessageId,
        List<RecipientView> recipients) {

    /** The sender and trace are those of the first delivery. */
    record EnvelopeView(
            @Nullable String from,
            List<String> to,
            @JsonUnwrapped Trace trace) {}

    static MessageView of(StoredMessage message, MailFacts facts, List<Delivery> deliveries) {
        Delivery first = deliveries.getFirst();
        List<String> to = deliveries.stream()
                .map(Delivery::recipient)
                .filter(recipient -> !recipient.isEmpty())
                .toList();
        return new MessageView(
                MessageSummary.of(message, facts),
                new EnvelopeView(first.sender(), to, first.trace()),
                facts.originalMessageId(),
                facts.recipients().stream().map(RecipientView::of).toList());
    }
}
