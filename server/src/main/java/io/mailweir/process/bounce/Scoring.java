package io.mailweir.process.bounce;

import io.mailweir.core.Json;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.derive.Origin;
import io.mailweir.core.derive.Processor;
import io.mailweir.core.derive.Round;
import io.mailweir.core.events.NewEvent;
import io.mailweir.process.Address;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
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
                Commands.processor(
                        SmtpFailure.COMMAND, (round, report) -> record(round, Bounce.reported(report), Origin.LIVE)),
                Commands.processor(
                        Reset.COMMAND,
                        (round, reset) ->
                                reset(round, Address.of(reset.payload().address()), reset.receivedAt())));
    }

    /** Puts the bounces that a mail now reports in the place of those that it did. */
    public void replace(Round round, List<Bounce> before, List<Bounce> after, Origin origin) {
        Set<Address> still = after.stream().map(Bounce::address).collect(Collectors.toSet());
        Ledger ledger = Ledger.of(round);
        for (Bounce old : before) {
            if (!still.contains(old.address())) {
                ledger.find(old).ifPresent(known -> {
                    ledger.remove(known);
                    dispute(ledger, known.address(), refold(ledger, known.address()), known.scoring());
                });
            }
        }
        after.forEach(bounce -> record(round, bounce, origin));
    }

    /** Only a live bounce is announced, once, and only then can it disable the address. */
    private void record(Round round, Bounce found, Origin origin) {
        Ledger ledger = Ledger.of(round);
        Bounce known = ledger.find(found).orElse(null);
        boolean told = known != null && known.announced();
        boolean announces = origin == Origin.LIVE && !told;
        if (known != null && known.agreesWith(found) && !announces) {
            return;
        }
        if (known != null) {
            ledger.remove(known);
        }
        Bounce bounce = found.withAnnounced(told || announces);
        ledger.add(bounce);
        Fold fold = known == null && origin != Origin.REDERIVATION
                ? extend(ledger, bounce)
                : refold(ledger, bounce.address());
        if (announces) {
            Standing after = ledger.standing(bounce.address());
            ObjectNode data = view(after).putPOJO("bounce", BounceView.of(bounce));
            round.emit(new NewEvent(BOUNCE_RECORDED, bounce.address().text(), Json.write(data)));
            if (fold.disables() && after.disabling() == null) {
                disable(round, after);
            }
        } else if (origin == Origin.REDERIVATION) {
            dispute(ledger, bounce.address(), fold, bounce.scoring() != (known != null && known.scoring()));
        }
    }

    /** Scores one more bounce. */
    private Fold extend(Ledger ledger, Bounce bounce) {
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
        ledger.put(before.scored(fold.score(), bounce));
        return fold;
    }

    private Fold refold(Ledger ledger, Address address) {
        Standing before = ledger.standing(address);
        Fold fold = fold(BounceScore.ZERO, ledger.counting(before));
        ledger.put(before.rescored(fold.score(), ledger.mostTelling(address)));
        return fold;
    }

    private void dispute(Ledger ledger, Address address, Fold fold, boolean scoreWasTouched) {
        Standing standing = ledger.standing(address);
        if (scoreWasTouched && fold.disables() != (standing.disabling() != null)) {
            ledger.add(new Decision(address, standing.revision(), clock.instant(), Decision.Type.DISPUTED, null));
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
