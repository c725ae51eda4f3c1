package io.mailweir.api;

import org.jspecify.annotations.Nullable;

/**
 * What a notice says of one recipient of our mail. A value that it does not state is null.
 *
 * @param address the address that our mail was sent to
 * @param finalAddress where it was forwarded from there
 * @param status the enhanced status code of RFC 3463, such as {@code 5.1.1}
 * @param smtpCode the refusing server's reply code, such as 550
 * @param diagnostic the explanation, on one line
 * @param rule the evidence that decided the reason, for people to read
 */
public record Recipient(
        @Nullable String address,
        @Nullable String finalAddress,
        @Nullable String status,
        @Nullable Integer smtpCode,
        Reason reason,
        @Nullable String diagnostic,
        @Nullable String rule) {

    /** Whose fault the failure is. */
    public Blame blame() {
        return reason.blame();
    }
}
