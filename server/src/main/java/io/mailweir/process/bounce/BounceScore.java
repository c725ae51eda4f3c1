package io.mailweir.process.bounce;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A fold over an address's scoring bounces, in order of receipt. It knows when it runs out, so it needs no timer.
 *
 * @param value the score when it last rose
 */
record BounceScore(int value, @Nullable Instant roseAt) {
    static final BounceScore ZERO = new BounceScore(0, null);

    int at(Instant time, BounceSettings rules) {
        return roseAt != null && time.isBefore(roseAt.plus(rules.resetAfter())) ? value : 0;
    }

    /** When it runs out, or empty when it has by a time. */
    Optional<Instant> expiry(Instant time, BounceSettings rules) {
        return Optional.ofNullable(roseAt)
                .map(rise -> rise.plus(rules.resetAfter()))
                .filter(time::isBefore);
    }

    /** The score after a bounce that was not received before the last rise. */
    BounceScore after(Instant bounce, BounceSettings rules) {
        boolean roseLately = roseAt != null && bounce.isBefore(roseAt.plus(rules.window()));
        return roseLately ? this : new BounceScore(at(bounce, rules) + 1, bounce);
    }
}
