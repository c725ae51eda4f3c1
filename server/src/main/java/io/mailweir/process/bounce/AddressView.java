package io.mailweir.process.bounce;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An address as the API and the events show it.
 *
 * @param probes how many were sent since it was disabled
 * @param waitingSince since when the breaker has kept it from being disabled
 */
public record AddressView(
        String address,
        int score,
        @Nullable Instant scoreExpiresAt,
        boolean disabled,
        @Nullable DisabledReason disabledReason,
        @Nullable Instant disabledAt,
        @Nullable String disabledNote,
        int probes,
        @Nullable Instant waitingSince,
        @Nullable BounceView lastBounce,
        long revision) {
    static AddressView of(Standing standing, BounceSettings rules, Instant now) {
        int score = standing.score().at(now, rules);
        Instant roseAt = standing.score().roseAt();
        Disabling disabling = standing.disabling();
        return new AddressView(
                standing.address().text(),
                score,
                score == 0 || roseAt == null ? null : roseAt.plus(rules.resetAfter()),
                disabling != null,
                disabling == null ? null : disabling.reason(),
                disabling == null ? null : disabling.at(),
                disabling == null ? null : disabling.note(),
                disabling == null ? 0 : disabling.probes(),
                standing.waitingSince(),
                standing.lastBounce() == null ? null : BounceView.of(standing.lastBounce()),
                standing.revision());
    }
}
