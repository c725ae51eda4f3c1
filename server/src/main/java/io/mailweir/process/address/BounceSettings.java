package io.mailweir.process.address;

import io.mailweir.api.Reason;
import io.mailweir.process.report.Trust;
import java.time.Duration;
import java.util.Set;

/**
 * The rules of the score.
 *
 * @param threshold a score above it disables the address
 * @param window the score rises at most once in this time
 * @param resetAfter the score returns to zero this long after it last rose
 * @param disableAtOnce reasons that need no second bounce
 * @param deadAfter so many hard bounces in a row disable an address whatever its score is; 0 for never
 * @param breakerLimit how many addresses bounces may disable within the breaker's period
 */
public record BounceSettings(
        int threshold,
        Duration window,
        Duration resetAfter,
        Set<Reason> disableAtOnce,
        int deadAfter,
        Trust trust,

        int probes,
        Duration probeEvery,
        int breakerLimit,
        Duration breakerPeriod) {
    public static final BounceSettings DEFAULT = new BounceSettings(
            4,
            Duration.ofHours(24),
            Duration.ofDays(7),
            Set.of(),
            5,
            Trust.CONFIRMED,
            4,
            Duration.ofDays(7),
            1_000,
            Duration.ofHours(1));
}
