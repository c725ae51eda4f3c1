package io.mailweir.parser.notice;

import io.mailweir.api.Kind;
import io.mailweir.api.Recipient;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one way of reading made of a mail.
 *
 * @param rule what has decided the kind
 * @param originalMessageId set only by a format that states it in a place of its own
 */
record Finding(
        Kind kind,
        String rule,
        List<Recipient> recipients,
        @Nullable String originalMessageId) {
    static final Finding NOTHING = new Finding(Kind.MESSAGE, "too little shows a notice or an automatic reply");

    Finding(Kind kind, String rule) {
        this(kind, rule, List.of());
    }

    Finding(Kind kind, String rule, List<Recipient> recipients) {
        this(kind, rule, recipients, null);
    }

    /** The worst that happened to any recipient, with those to whom it happened, each once. */
    static Optional<Finding> worstOf(List<Outcome> outcomes) {
        for (Kind kind : List.of(Kind.BOUNCE, Kind.DELAY, Kind.DELIVERED)) {
            Map<String, Recipient> recipients = new LinkedHashMap<>();
            for (Outcome outcome : outcomes) {
                if (outcome.kind() == kind) {
                    Recipient recipient = outcome.recipient();
                    recipients.putIfAbsent(
                            (recipient.address() + " " + recipient.finalAddress()).toLowerCase(Locale.ROOT), recipient);
                }
            }
            if (!recipients.isEmpty()) {
                return Optional.of(
                        new Finding(kind, "the fields of a delivery report", List.copyOf(recipients.values())));
            }
        }
        return Optional.empty();
    }
}
