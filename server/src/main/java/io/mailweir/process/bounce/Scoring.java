package io.mailweir.process.bounce;

import io.mailweir.api.Kind;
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
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Applies bounces and complaints to addresses, within a round. */
public final class Scoring {
    public static final String BOUNCE_RECORDED = "bounce.recorded";

    private final BounceSettings rules;
    private final Clock clock;
    private final Decider decider;

    public Scoring(BounceSettings rules, Clock clock) {
        this.rules = rules;
        this.clock = clock;
        this.decider = new Decider(rules, clock);
    }

    /** The processors of the commands that change addresses. */
    public List<Processor> processors() {
        return List.of(
                Commands.processor(
                        SmtpFailure.COMMAND, (round, report) -> record(round, Bounce.reported(report), Origin.LIVE)),
                Commands.processor(Release.COMMAND, (round, command) -> release(round, command.payload())),
                Commands.processor(Reset.COMMAND, decider::reset),
                Commands.processor(Disable.COMMAND, decider::disable),
                Commands.processor(Undo.COMMAND, decider::undo),
                Commands.processor(Probe.SENT, decider::probed),
                Commands.processor(
                        Breaker.Close.COMMAND,
                        (round, _) -> Breaker.of(round, rules, clock).close()));
    }

    /** Puts the bounces that a mail now reports in the place of those that it did. */
    public void replace(Round round, ReceivedNotice notice, Origin origin) {
        List<Bounce> after =
                ReceivedNotice.reports(notice.verdict()) ? new Attribution(round, notice, rules).bounces() : List.of();
        Set<Address> still = after.stream().map(Bounce::address).collect(Collectors.toSet());
        Ledger ledger = Ledger.of(round);
        for (Bounce old : ledger.from(notice.message().hash())) {
            if (!still.contains(old.address())) {
                ledger.remove(old);
                dispute(ledger, old.address(), refold(ledger, old.address()), old.raisesScore());
            }
        }
        after.forEach(bounce -> record(round, bounce, origin));
    }

    /** Takes back the bounces of a mail that was deleted. A disabling stays. Erasing one person changes no other's score. */
    public void withdraw(Round round, String hash, @Nullable Address erasing) {
        Ledger ledger = Ledger.of(round);
        for (Bounce bounce : ledger.from(hash)) {
            if (erasing != null && !bounce.proof().held()) {
                Forgetting.detach(ledger, bounce, erasing);
            } else {
                ledger.remove(bounce);
                refold(ledger, bounce.address());
            }
        }
    }

    /** Only a live bounce is announced, once and again when it is no longer held. Only then can it disable. */
    private void record(Round round, Bounce found, Origin origin) {
        if (DisabledList.isOwnRefusal(found.details())) {
            return;
        }
        Ledger ledger = Ledger.of(round);
        Bounce known = ledger.find(found.address(), found.source()).orElse(null);
        Proof judged = known != null && known.announced() ? known.proof() : null;
        Proof proof = judged == null ? found.proof() : judged.updatedBy(found.proof());
        boolean announces = origin == Origin.LIVE && (judged == null || judged.held() != proof.held());
        Bounce bounce = found.with(judged != null || announces, proof);
        if (known != null && known.agreesWith(bounce) && !announces) {
            return;
        }
        if (known != null) {
            ledger.remove(known);
        }
        ledger.add(bounce);
        Fold fold = known == null && origin != Origin.REDERIVATION
                ? extend(ledger, bounce)
                : refold(ledger, bounce.address());
        if (announces) {
            announce(round, bounce, fold);
        } else if (origin == Origin.REDERIVATION) {
            dispute(ledger, bounce.address(), fold, bounce.raisesScore() != (known != null && known.raisesScore()));
        }
    }

    private void release(Round round, Release release) {
        Ledger ledger = Ledger.of(round);
        Address address = Address.of(release.address());
        ledger.find(address, release.hash())
                .filter(bounce -> bounce.proof().held())
                .ifPresent(held -> {
                    Bounce bounce = held.with(true, held.proof().released());
                    ledger.replace(held, bounce);
                    Fold fold = refold(ledger, address);
                    ledger.add(Decision.of(
                            ledger.standing(address),
                            clock.instant(),
                            Decision.Type.RELEASED,
                            "mail " + bounce.messageId()));
                    announce(round, bounce, fold);
                });
    }

    private void announce(Round round, Bounce bounce, Fold fold) {
        Standing standing = Ledger.of(round).standing(bounce.address());
        ObjectNode data = decider.view(standing).putPOJO("bounce", BounceView.of(bounce));
        round.emit(new NewEvent(BOUNCE_RECORDED, bounce.address().text(), Json.write(data)));
        if (bounce.kind() == Kind.COMPLAINT && !bounce.proof().held()) {
            decider.disable(round, standing, DisabledReason.COMPLAINT, null);
        } else if (fold.disables() && standing.counts(bounce)) {
            decider.disableForBounces(round, standing);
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
            fold = Fold.of(BounceScore.ZERO, ledger.counting(before), rules);
        } else {
            fold = Fold.of(before.score(), List.of(bounce), rules);
        }
        ledger.put(before.scored(fold.score(), bounce));
        return fold;
    }

    private Fold refold(Ledger ledger, Address address) {
        Standing before = ledger.standing(address);
        Fold fold = Fold.of(BounceScore.ZERO, ledger.counting(before), rules);
        ledger.put(before.rescored(fold.score(), ledger.mostTelling(address)));
        return fold;
    }

    private void dispute(Ledger ledger, Address address, Fold fold, boolean scoreWasTouched) {
        Standing standing = ledger.standing(address);
        boolean disagrees = fold.disables() ? standing.reason() == null : standing.reason() == DisabledReason.BOUNCES;
        if (scoreWasTouched && disagrees) {
            ledger.add(Decision.of(standing, clock.instant(), Decision.Type.DISPUTED, null));
        }
    }
}
