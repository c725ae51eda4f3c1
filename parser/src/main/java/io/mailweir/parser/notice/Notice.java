package io.mailweir.parser.notice;

import io.mailweir.api.Kind;
import io.mailweir.api.Recipient;
import io.mailweir.parser.mime.Message;
import io.mailweir.parser.mime.Part;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a mail was found to be, and whom it is about. */
public record Notice(Kind kind, @Nullable String originalMessageId, List<Recipient> recipients) {
    private static final Notice NONE = new Notice(Kind.MESSAGE, null, List.of());

    public static Notice of(Message message) {
        List<Outcome> outcomes = new ArrayList<>();
        String originalId = null;
        for (Part part : message.parts()) {
            switch (part.type()) {
                case "message/delivery-status", "message/global-delivery-status" ->
                    outcomes.addAll(DeliveryStatus.read(part.text()));
                case "message/rfc822", "message/global", "text/rfc822-headers", "message/global-headers" ->
                    originalId = part.open().header().messageId("message-id");
                default -> {}
            }
        }
        for (Kind kind : List.of(Kind.BOUNCE, Kind.DELAY, Kind.DELIVERED)) {
            List<Recipient> recipients = outcomes.stream()
                    .filter(outcome -> outcome.kind() == kind)
                    .map(Outcome::recipient)
                    .toList();
            if (!recipients.isEmpty()) {
                return new Notice(kind, originalId, recipients);
            }
        }
        return NONE;
    }
}
