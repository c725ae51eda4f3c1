package io.mailweir.process.retention;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Distrusts a clock that has jumped ahead, since what is removed by a wrong time does not come back. For one thread. */
final class ClockWatch {
    private static final Logger LOG = LoggerFactory.getLogger(ClockWatch.class);
    private static final Duration JUMP = Duration.ofDays(1);

    private final Clock clock;
    private final Duration pause;
    private Instant trusted;
    private long trustedAt = System.nanoTime();
    private boolean warned;

    ClockWatch(Clock clock, Duration pause) {
        this.clock = clock;
        this.pause = pause;
        this.trusted = clock.instant();
    }

    /** Empty after a jump, until the clock is set back or the pause is over. */
    Optional<Instant> now() {
        Instant now = clock.instant();
        Duration passed = Duration.ofNanos(System.nanoTime() - trustedAt);
        if (now.isAfter(trusted.plus(passed).plus(JUMP)) && passed.compareTo(pause) < 0) {
            if (!warned) {
                LOG.warn(
                        "the clock has jumped from {} to {}, so retention pauses; set the clock right, or restart if it is",
                        trusted,
                        now);
            }
            warned = true;
            return Optional.empty();
        }
        trusted = now;
        trustedAt = System.nanoTime();
        warned = false;
        return Optional.of(now);
    }
}
