package io.mailweir.process.bounce;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An address as the API and the events show it. */
record AddressView(
        String address,
        int score,
        @Nullable Instant scoreExpiresAt,
        boolean disabled,
        @Nullable DisabledReason disabledReason,
        @Nullable Instant disabledAt,
        @Nullable BounceView lastBounce,
        long revision) {

    static AddressView of(Standing standing, BounceSettings rules, Instant now) {
        int score = standing.score().at(now, rules);
        Instant roseAt = standing.score().roseAt();
        Standing.Disabling disabling = standing.disabling();
        return new AddressView(
                standing.address().text(),
                score,
                score == 0 || roseAt == null ? null : roseAt.plus(rules.resetAfter()),
                disabling != null,
                disabling == null ? null : disabling.reason(),
                disabling == null ? null : disabling.at(),
                standing.lastBounce() == null ? null : BounceView.of(standing.lastBounce()),
                standing.revision());
    }
}
