package io.mailweir.process.view;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.mailweir.core.mailstore.Delivery;
import io.mailweir.core.mailstore.Trace;
import io.mailweir.process.facts.MailFacts;
import io.mailweir.process.facts.MessageState;
import io.mailweir.process.report.RecipientView;
import io.mailweir.process.returnpath.Outgoing;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A message's facts and envelope. An event keeps this much, and gets the {@link MessageContent} when it is sent. */
record MessageView(
        @JsonUnwrapped MessageSummary summary,
        EnvelopeView envelope,
        @Nullable String originalMessageId,
        List<RecipientView> recipients,
        @JsonRawValue @Nullable String context,
        @Nullable String sentTo,
        Map<String, JsonNode> facts) {

    /** The sender and trace are those of the first delivery. */
    record EnvelopeView(
            @Nullable String from,
            List<String> to,
            @JsonUnwrapped Trace trace) {}

    /** @param answered the mail of ours that it answers or reports on */
    static MessageView of(
            MessageState state, @Nullable Long conversation, List<Delivery> deliveries, @Nullable Outgoing answered) {
        MailFacts facts = requireNonNull(state.facts());
        Delivery first = deliveries.getFirst();
        List<String> to = deliveries.stream()
                .map(Delivery::recipient)
                .filter(recipient -> !recipient.isEmpty())
                .toList();

        return new MessageView(
                MessageSummary.of(state, conversation),
                new EnvelopeView(first.sender(), to, first.trace()),
                facts.verdict().originalMessageId(),
                facts.verdict().recipients().stream().map(RecipientView::of).toList(),
                answered == null ? null : answered.context(),
                answered == null ? null : answered.recipient().text(),
                facts.added());
    }
}
