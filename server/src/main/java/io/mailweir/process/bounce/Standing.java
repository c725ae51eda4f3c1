package io.mailweir.process.bounce;

import io.mailweir.process.Address;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of an address now.
 *
 * @param revision rises with each change, so that a subscriber can tell a stale event
 */
record Standing(
        Address address,
        BounceScore score,
        @Nullable Instant resetAt,
        @Nullable Disabling disabling,
        @Nullable Bounce lastBounce,
        long revision) {

    record Disabling(Instant at, DisabledReason reason) {}

    static Standing unknown(Address address) {
        return new Standing(address, BounceScore.ZERO, null, null, null, 0);
    }

    /** Whether a bounce takes part in the score. One that was received before the last reset does not. */
    boolean counts(Bounce bounce) {
        return bounce.scoring() && (resetAt == null || bounce.receivedAt().isAfter(resetAt));
    }

    Standing scored(BounceScore next, Bounce bounce) {
        return new Standing(
                address, next, resetAt, disabling, bounce.supersedes(lastBounce) ? bounce : lastBounce, revision + 1);
    }

    Standing rescored(BounceScore next, @Nullable Bounce last) {
        return new Standing(address, next, resetAt, disabling, last, revision + 1);
    }

    Standing disabled(Disabling decision) {
        return new Standing(address, score, resetAt, decision, lastBounce, revision + 1);
    }

    Standing reset(Instant at, BounceScore next) {
        return new Standing(address, next, at, null, lastBounce, revision + 1);
    }
}
