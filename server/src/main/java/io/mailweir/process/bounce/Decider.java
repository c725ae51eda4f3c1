package io.mailweir.process.bounce;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.Json;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.derive.Round;
import io.mailweir.core.events.NewEvent;
import io.mailweir.process.Address;
import java.time.Clock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Disables and enables addresses within a round, writes that into their history, and says so in events. */
public final class Decider {
    public static final String ADDRESS_DISABLED = "address.disabled";
    public static final String ADDRESS_ENABLED = "address.enabled";
    public static final String ADDRESS_PROBED = "address.probed";

    private final BounceSettings rules;
    private final Clock clock;

    Decider(BounceSettings rules, Clock clock) {
        this.rules = rules;
        this.clock = clock;
    }

    void disableForBounces(Round round, Standing standing) {
        if (standing.disabling() != null) {
            return;
        }
        if (Breaker.of(round, rules, clock).admits()) {
            disable(round, standing, DisabledReason.BOUNCES, null);
        } else if (standing.waitingSince() == null) {
            decide(round, standing.waiting(clock.instant()), clock.instant(), Decision.Type.WAITING, null);
        }
    }

    void disable(Round round, Standing standing, DisabledReason reason, @Nullable String note) {
        if (reason.replaces(standing.reason())) {
            Instant now = clock.instant();
            Standing after = standing.disabled(new Disabling(
                    now,
                    reason,
                    note == null && standing.disabling() != null
                            ? standing.disabling().note()
                            : note,
                    0,
                    now));
            decide(round, after, now, Decision.Type.DISABLED, note);
            emit(round, ADDRESS_DISABLED, after);
        }
    }

    /** A long list waits behind single commands, so a reset that was asked for later may have come first. */
    void disable(Round round, Commands.Stored<Disable> command) {
        for (Disable.Entry entry : command.payload().entries()) {
            Standing standing = Ledger.of(round).standing(Address.of(entry.address()));
            if (!standing.wasResetSince(command.receivedAt())) {
                disable(round, standing, entry.reason(), entry.note());
            }
        }
    }

    void reset(Round round, Commands.Stored<Reset> command) {
        Standing standing =
                Ledger.of(round).standing(Address.of(command.payload().address()));
        if (command.payload().lifts(standing.reason())) {
            reset(round, standing, command.receivedAt(), null);
        }
    }

    void undo(Round round, Commands.Stored<Undo> command) {
        for (String address : command.payload().addresses()) {
            Standing standing = Ledger.of(round).standing(Address.of(address));
            if (standing.reason() == command.payload().reason()) {
                reset(round, standing, command.receivedAt(), command.payload().note());
            }
        }
    }

    private void reset(Round round, Standing before, Instant at, @Nullable String note) {
        Instant latest = before.resetAt() != null && before.resetAt().isAfter(at) ? before.resetAt() : at;
        // Another node may have processed bounces that were received after this reset was.
        Fold fold = Fold.of(BounceScore.ZERO, Ledger.of(round).counting(before.reset(latest, BounceScore.ZERO)), rules);
        Standing after = before.reset(latest, fold.score());
        decide(round, after, at, Decision.Type.RESET, note);
        if (before.disabling() != null) {
            emit(round, ADDRESS_ENABLED, after);
        }
        if (fold.disables()) {
            disableForBounces(round, after);
        }
    }

    void probed(Round round, Commands.Stored<Probe> command) {
        Standing before = Ledger.of(round).standing(Address.of(command.payload().address()));
        if (command.payload().isNextFor(before)) {
            Standing after = before.disabled(requireNonNull(before.disabling()).probed(command.receivedAt()));
            decide(round, after, command.receivedAt(), Decision.Type.PROBED, null);
            emit(round, ADDRESS_PROBED, after);
        }
    }

    private static void decide(Round round, Standing after, Instant at, Decision.Type type, @Nullable String note) {
        Ledger.of(round).put(after);
        Ledger.of(round).add(Decision.of(after, at, type, note));
    }

    private void emit(Round round, String type, Standing standing) {
        round.emit(new NewEvent(type, standing.address().text(), Json.write(view(standing))));
    }

    ObjectNode view(Standing standing) {
        return Json.object(AddressView.of(standing, rules, clock.instant()));
    }
}
