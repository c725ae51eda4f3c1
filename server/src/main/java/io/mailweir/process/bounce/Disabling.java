package io.mailweir.process.bounce;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The decision that keeps an address disabled.
 *
 * @param probedAt when the last probe was sent, or else when it was disabled
 */
record Disabling(
        Instant at, DisabledReason reason, @Nullable String note, int probes, Instant probedAt) {
    Disabling probed(Instant time) {
        return new Disabling(at, reason, note, probes + 1, time);
    }
}
