package io.mailweir.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What Mailweir knows of an address. Words are strings, since a later service may know more of them.
 *
 * @param disabledReason {@code bounces}, {@code complaint}, {@code manual}, {@code imported} or {@code erased}
 * @param unconfirmed whether its bounces would disable it, but a stranger could have made them
 * @param revision rises with each change, so that a stale event can be told
 */
public record AddressStatus(
        String address,
        int score,
        boolean disabled,
        @Nullable String disabledReason,
        @Nullable Instant disabledAt,
        boolean unconfirmed,
        @Nullable Bounce lastBounce,
        long revision) {
    /**
     * A failure, delay or complaint.
     *
     * @param diagnostic a stranger's words, to be escaped before they are shown
     */
    public record Bounce(
            Instant receivedAt,
            String kind,
            String reason,
            String blame,
            @Nullable String status,
            @Nullable String diagnostic) {}
}
