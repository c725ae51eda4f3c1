package io.mailweir.process.address;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The decision that keeps an address disabled.
 *
 * @param at when it was made, which may have been in the tool from whose list it was imported
 * @param probedAt when the last probe was sent, or else when it was disabled here
 */
public record Disabling(
        Instant at, DisabledReason reason, @Nullable String note, int probes, Instant probedAt) {
    /** When it took effect here. What an import brings is never probed. */
    Instant appliedAt() {
        return probes == 0 ? probedAt : at;
    }

    Disabling probed(Instant time) {
        return new Disabling(at, reason, note, probes + 1, time);
    }
}
