package io.mailweir.process.address;

import io.mailweir.process.bounce.Bounce;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/**
 * A fold over an address's scoring bounces, in order of receipt. It knows when it runs out, so it needs no timer.
 *
 * @param value the score when it last rose
 */
record BounceScore(int value, @Nullable Instant roseAt) {
    static final BounceScore ZERO = new BounceScore(0, null);

    /** The score after some bounces, which come in order of receipt. */
    static BounceScore of(List<Bounce> bounces, BounceSettings rules) {
        BounceScore score = ZERO;
        for (Bounce bounce : bounces) {
            score = score.after(bounce.receivedAt(), rules);
        }
        return score;
    }

    /** Whether one of some bounces was, in its day, enough to disable the address. */
    static boolean everDisables(List<Bounce> bounces, BounceSettings rules) {
        return bounces.stream().anyMatch(bounce -> rules.disableAtOnce().contains(bounce.reason()))
                || bounces.stream()
                        .gather(Gatherers.scan(
                                () -> ZERO,
                                (BounceScore score, Bounce bounce) -> score.after(bounce.receivedAt(), rules)))
                        .anyMatch(score -> score.value > rules.threshold());
    }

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
