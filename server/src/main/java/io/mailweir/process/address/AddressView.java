package io.mailweir.process.address;

import io.mailweir.process.bounce.BounceView;
import io.mailweir.process.stream.Purpose;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An address as the API and the events show it.
 *
 * @param unconfirmed whether only bounces that a stranger could have made would disable it
 * @param probes how many were sent since it was disabled
 * @param maySend for the mail that was asked about, or else for one of the default stream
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
        boolean maySend,
        @Nullable String whyNot,
        List<String> unsubscribed,
        boolean unconfirmed,
        int probes,
        @Nullable Instant waitingSince,
        @Nullable BounceView lastBounce,
        long revision) {
    static AddressView of(Standing standing, BounceSettings rules, Instant now) {
        return of(standing, Purpose.ORDINARY, rules, now);
    }

    static AddressView of(Standing standing, Purpose purpose, BounceSettings rules, Instant now) {
        String whyNot = standing.restriction().whyNot(purpose).orElse(null);
        Disabling disabling = standing.disabling();
        return new AddressView(
                standing.address().text(),
                standing.score().at(now, rules),
                standing.score().expiry(now, rules).orElse(null),
                disabling != null,
                disabling == null ? null : disabling.reason(),
                disabling == null ? null : disabling.at(),
                disabling == null ? null : disabling.note(),
                whyNot == null,
                whyNot,
                standing.unsubscribed().stream().sorted().toList(),
                standing.isUnconfirmed(now),
                disabling == null ? 0 : disabling.probes(),
                standing.waitingSince(),
                standing.lastBounce() == null ? null : BounceView.of(standing.lastBounce()),
                standing.revision());
    }
}
