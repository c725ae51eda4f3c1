package io.mailweir.process.address;

import io.mailweir.process.Address;
import io.mailweir.process.bounce.Bounce;
import io.mailweir.process.stream.Purpose;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of an address now.
 *
 * @param waitingSince since when the breaker has kept it from being disabled
 * @param unconfirmedUntil until when its bounces would disable it, if only they were proven
 * @param unsubscribed the streams that the person has left
 * @param revision rises with each change, so that a subscriber can tell a stale event
 */
record Standing(
        Address address,
        BounceScore score,
        @Nullable Instant resetAt,
        @Nullable Disabling disabling,
        @Nullable Instant waitingSince,
        @Nullable Instant unconfirmedUntil,
        @Nullable Bounce lastBounce,
        Set<String> unsubscribed,
        long revision) {
    /**
     * The part of a standing that decides which mail the address may get. It is read before each sending.
     *
     * @param reason null while the address is enabled
     * @param unsubscribed the streams that the person has left
     */
    record Restriction(@Nullable DisabledReason reason, Set<String> unsubscribed) {
        static final Restriction NONE = new Restriction(null, Set.of());

        /** Why it is to get no such mail: the reason for which it is disabled, or "unsubscribed". Empty where it may. */
        Optional<String> whyNot(Purpose purpose) {
            if (reason != null && !(purpose.essential() && reason == DisabledReason.COMPLAINT)) {
                return Optional.of(reason.id());
            }
            return purpose.isStoppedBy(unsubscribed) ? Optional.of("unsubscribed") : Optional.empty();
        }
    }

    static Standing unknown(Address address) {
        return unknown(address, 0);
    }

    static Standing unknown(Address address, long revision) {
        return new Standing(address, BounceScore.ZERO, null, null, null, null, null, Set.of(), revision);
    }

    /** Null while it is enabled. */
    @Nullable
    DisabledReason reason() {
        return disabling == null ? null : disabling.reason();
    }

    Restriction restriction() {
        return new Restriction(reason(), unsubscribed);
    }

    Standing unsubscribedFrom(Set<String> streams) {
        return new Standing(
                address, score, resetAt, disabling, waitingSince, unconfirmedUntil, lastBounce, streams, revision + 1);
    }

    boolean wasResetSince(Instant time) {
        return resetAt != null && !time.isAfter(resetAt);
    }

    /** Whether a bounce takes part in the score. One that was received before the last reset does not. */
    boolean counts(Bounce bounce) {
        return bounce.raisesScore() && !wasResetSince(bounce.receivedAt());
    }

    Standing rescored(BounceScore next, @Nullable Bounce last) {
        return new Standing(
                address, next, resetAt, disabling, waitingSince, unconfirmedUntil, last, unsubscribed, revision + 1);
    }

    Standing disabled(Disabling decision) {
        return new Standing(address, score, resetAt, decision, null, null, lastBounce, unsubscribed, revision + 1);
    }

    Standing waiting(Instant since) {
        return new Standing(address, score, resetAt, null, since, null, lastBounce, unsubscribed, revision + 1);
    }

    boolean isUnconfirmed(Instant now) {
        return unconfirmedUntil != null && now.isBefore(unconfirmedUntil);
    }

    Standing unconfirmed(@Nullable Instant until) {
        return new Standing(
                address, score, resetAt, disabling, waitingSince, until, lastBounce, unsubscribed, revision + 1);
    }

    Standing reset(Instant at, BounceScore next) {
        return new Standing(address, next, at, null, null, null, lastBounce, unsubscribed, revision + 1);
    }
}
