package io.mailweir.testing;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Waits for what another thread or process does. The limit only keeps a broken test from hanging. */
public final class Eventually {
    private Eventually() {}

    public static void holds(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(Long.getLong("patience", 90)))
                .pollDelay(Duration.ZERO)
                .pollInterval(
                        (count, _) -> Duration.ofMillis(Math.min(5L * count, 200))) // asking takes processor time too
                .dontCatchUncaughtExceptions()
                .ignoreExceptions()
                .untilAsserted(assertion);
    }
}
