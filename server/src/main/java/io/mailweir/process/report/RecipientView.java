package io.mailweir.process.report;

import io.mailweir.api.Blame;
import io.mailweir.api.Reason;
import io.mailweir.api.Recipient;
import org.jspecify.annotations.Nullable;

/** What a notice says of one recipient, as JSON shows it. */
public record RecipientView(
        @Nullable String address,
        @Nullable String finalAddress,
        @Nullable String status,
        @Nullable Integer smtpCode,
        Reason reason,
        Blame blame,
        @Nullable String diagnostic,
        @Nullable String rule) {

    public static RecipientView of(Recipient recipient) {
        return new RecipientView(
                recipient.address(),
                recipient.finalAddress(),
                recipient.status(),
                recipient.smtpCode(),
                recipient.reason(),
                recipient.blame(),
                recipient.diagnostic(),
                recipient.rule());
    }
}
