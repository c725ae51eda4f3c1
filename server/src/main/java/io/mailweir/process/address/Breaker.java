package io.mailweir.process.address;

import io.mailweir.core.Json;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.derive.Round;
import io.mailweir.core.events.NewEvent;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stops bounces from disabling addresses once they do so too fast, as when a large provider is down or misread. It stays
 * tripped until an operator closes it.
 */
public final class Breaker implements Round.Overlay {
    public static final String TRIPPED = "breaker.tripped";
    public static final String CLOSED = "breaker.closed";

    /** The command that lets bounces disable again, with a count that starts at zero. */
    public record Close() {
        public static final Commands.Type<Close> COMMAND = new Commands.Type<>("close_breaker", Close.class);
    }

    /**
     * Its state.
     *
     * @param waiting how many addresses it has kept from being disabled */
    public record View(boolean tripped, @Nullable Instant trippedAt, long waiting, int limit, long periodSeconds) {
        public Optional<String> warning() {
            return Optional.of("the breaker has tripped, and " + waiting
                            + " addresses wait to be disabled; `mailweir breaker` shows them")
                    .filter(_ -> tripped || waiting > 0);
        }
    }

    private final Round round;
    private final BounceSettings rules;
    private final Instant now;
    private @Nullable Instant trippedAt;
    private Instant countsAfter;
    private long earlier;
    private int admitted;

    private Breaker(Round round, BounceSettings rules, Instant now) {
        this.round = round;
        this.rules = rules;
        this.now = now;
        this.trippedAt = trippedAt(round.snapshot());
        this.countsAfter = now.minus(rules.breakerPeriod());
        this.earlier = round.snapshot()
                .number("SELECT coalesce(sum(admitted), 0) AS n FROM breaker_counts WHERE counted_at > ?", countsAfter);
    }

    static Breaker of(Round round, BounceSettings rules, Clock clock) {
        return round.overlay(Breaker.class, () -> new Breaker(round, rules, clock.instant()));
    }

    public static View view(ReadTransaction tx, BounceSettings rules) {
        return view(trippedAt(tx), AddressTable.countWaiting(tx), rules);
    }

    private static View view(@Nullable Instant trippedAt, long waiting, BounceSettings rules) {
        return new View(
                trippedAt != null,
                trippedAt,
                waiting,
                rules.breakerLimit(),
                rules.breakerPeriod().toSeconds());
    }

    private static @Nullable Instant trippedAt(ReadTransaction tx) {
        return tx.first("SELECT tripped_at FROM breaker WHERE tripped_at IS NOT NULL", row -> row.time("tripped_at"))
                .orElse(null);
    }

    /** Counts one more disabling, if it may go ahead. */
    boolean admits() {
        if (trippedAt == null && earlier + admitted >= rules.breakerLimit()) {
            trippedAt = now;
            emit(TRIPPED);
        }
        admitted += trippedAt == null ? 1 : 0;
        return trippedAt == null;
    }

    void close() {
        if (trippedAt != null) {
            trippedAt = null;
            countsAfter = now;
            earlier = 0;
            admitted = 0;
            emit(CLOSED);
        }
    }

    private void emit(String type) {
        round.emit(new NewEvent(
                type, "", Json.write(Json.object(view(trippedAt, 0, rules)).without("waiting"))));
    }

    @Override
    public void write(Transaction tx) {
        tx.update("UPDATE breaker SET tripped_at = ?", trippedAt);
        tx.update("DELETE FROM breaker_counts WHERE counted_at <= ?", countsAfter);
        if (admitted > 0) {
            tx.update("INSERT INTO breaker_counts (counted_at, admitted) VALUES (?, ?)", now, admitted);
        }
    }

    /** The command that disables addresses which have waited, unless their bounces have run out meanwhile. */
    record Confirm(List<String> addresses) {
        static final Commands.Type<Confirm> COMMAND = new Commands.Type<>("confirm-waiting", Confirm.class);
    }
}
