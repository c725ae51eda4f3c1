package io.mailweir.process.bounce;

import io.mailweir.core.Json;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.derive.Processor;
import io.mailweir.core.derive.Round;
import io.mailweir.core.events.NewEvent;
import io.mailweir.process.Address;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Applies bounces and resets to addresses, within a round, and says what happened in events. */
public final class Scoring {
    public static final String BOUNCE_RECORDED = "bounce.recorded";
    public static final String ADDRESS_DISABLED = "address.disabled";
    public static final String ADDRESS_ENABLED = "address.enabled";

    /** The score after some bounces, and whether one of them was enough to disable the address. */
    private record Fold(BounceScore score, boolean disables) {}

    private final BounceSettings rules;
    private final Clock clock;

    public Scoring(BounceSettings rules, Clock clock) {
        this.rules = rules;
        this.clock = clock;
    }

    /** The processors of the commands that change addresses. */
    public List<Processor> processors() {
        return List.of(
                Commands.processor(SmtpFailure.COMMAND, (round, report) -> record(round, Bounce.reported(report))),
                Commands.processor(
                        Reset.COMMAND,
                        (round, reset) ->
                                reset(round, Address.of(reset.payload().address()), reset.receivedAt())));
    }

    /** Records a bounce, unless it is known already. */
    public void record(Round round, Bounce bounce) {
        Ledger ledger = Ledger.of(round);
        if (!ledger.add(bounce)) {
            return;
        }
        Standing before = ledger.standing(bounce.address());
        Instant roseAt = before.score().roseAt();
        Fold fold;
        if (!before.counts(bounce)) {
            fold = new Fold(before.score(), false);
        } else if (roseAt != null && bounce.receivedAt().isBefore(roseAt)) {
            // It was overtaken, as a large mail is by small ones, and so shifts every later window.
            fold = fold(BounceScore.ZERO, ledger.counting(before));
        } else {
            fold = fold(before.score(), List.of(bounce));
        }
        Standing after = before.scored(fold.score(), bounce);
        ledger.put(after);
        ObjectNode data = view(after).putPOJO("bounce", BounceView.of(bounce));
        round.emit(new NewEvent(BOUNCE_RECORDED, bounce.address().text(), Json.write(data)));
        if (fold.disables() && after.disabling() == null) {
            disable(round, after);
        }
    }

    private void reset(Round round, Address address, Instant at) {
        Ledger ledger = Ledger.of(round);
        Standing before = ledger.standing(address);
        Instant latest = before.resetAt() != null && before.resetAt().isAfter(at) ? before.resetAt() : at;
        // Another node may have processed bounces that were received after this reset was.
        Fold fold = fold(BounceScore.ZERO, ledger.counting(before.reset(latest, BounceScore.ZERO)));
        Standing after = before.reset(latest, fold.score());
        ledger.put(after);
        ledger.add(new Decision(address, after.revision(), at, Decision.Type.RESET, null));
        if (before.disabling() != null) {
            emit(round, ADDRESS_ENABLED, after);
        }
        if (fold.disables()) {
            disable(round, after);
        }
    }

    private Fold fold(BounceScore start, List<Bounce> bounces) {
        BounceScore score = start;
        boolean disables = false;
        for (Bounce bounce : bounces) {
            score = score.after(bounce.receivedAt(), rules);
            disables |= score.value() > rules.threshold()
                    || rules.disableAtOnce().contains(bounce.details().reason());
        }
        return new Fold(score, disables);
    }

    private void disable(Round round, Standing standing) {
        var disabling = new Standing.Disabling(clock.instant(), DisabledReason.BOUNCES);
        Standing after = standing.disabled(disabling);
        Ledger ledger = Ledger.of(round);
        ledger.put(after);
        ledger.add(new Decision(
                after.address(), after.revision(), disabling.at(), Decision.Type.DISABLED, disabling.reason()));
        emit(round, ADDRESS_DISABLED, after);
    }

    private void emit(Round round, String type, Standing standing) {
        round.emit(new NewEvent(type, standing.address().text(), Json.write(view(standing))));
    }

    private ObjectNode view(Standing standing) {
        return Json.object(AddressView.of(standing, rules, clock.instant()));
    }
}
