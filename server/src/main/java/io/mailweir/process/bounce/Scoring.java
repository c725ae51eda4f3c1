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
                Commands.processor(SmtpFailure.COMMAND, this::recordRefusal),
                Commands.processor(Release.COMMAND, (round, command) -> release(round, command.payload())),
                Commands.processor(Reset.COMMAND, decider::reset),
                Commands.processor(Disable.COMMAND, decider::disable),
                Commands.processor(Undo.COMMAND, decider::undo),
                Commands.processor(Confirmation.COMMAND, decider::settle),
                Commands.processor(Breaker.Confirm.COMMAND, decider::disableWaiting),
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
                refold(round, old.address());
                if (old.raisesScore()) {
                    dispute(round, old.address());
                }
            }
        }
        after.forEach(bounce -> record(round, bounce, origin));
    }

    /** Takes back the bounces of mail that was deleted. A disabling stays. */
    public void withdraw(Round round, List<String> hashes) {
        Ledger ledger = Ledger.of(round);
        List<Bounce> bounces =
                hashes.stream().flatMap(hash -> ledger.from(hash).stream()).toList();
        bounces.forEach(ledger::remove);
        bounces.stream().map(Bounce::address).distinct().forEach(address -> refold(round, address));
    }

    /** An erased person's refusal is not kept, since it has their address. */
    private void recordRefusal(Round round, Commands.Stored<SmtpFailure> report) {
        Bounce bounce = Bounce.reported(report);
        record(round, bounce, Origin.LIVE);
        if (isErased(round, bounce.address())) {
            round.afterwards(
                    last -> Commands.forget(last.snapshot(), bounce.address().text()));
        }
    }

    private static boolean isErased(Round round, Address address) {
        return Ledger.of(round).standing(address).reason() == DisabledReason.ERASED;
    }

    /** Only a live bounce is announced, once and again when it is no longer held. Only then can it disable. */
    private void record(Round round, Bounce found, Origin origin) {
        if (DisabledList.isOwnRefusal(found.details()) || isErased(round, found.address())) {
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
        Standing before = ledger.standing(bounce.address());
        if (known != null && known.scoresAs(bounce)) {
            ledger.put(before.rescored(before.score(), mostTellingWith(ledger, before, bounce)));
            decider.reconsider(round, bounce.address());
        } else if (origin != Origin.REDERIVATION && (known == null || !known.raisesScore())) {
            ledger.put(before.rescored(extended(ledger, before, bounce), mostTellingWith(ledger, before, bounce)));
        } else {
            refold(round, bounce.address());
        }
        if (announces) {
            announce(round, bounce);
        } else if (origin == Origin.REDERIVATION && bounce.raisesScore() != (known != null && known.raisesScore())) {
            dispute(round, bounce.address());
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
                    refold(round, address);
                    ledger.add(Decision.of(
                            ledger.standing(address),
                            clock.instant(),
                            Decision.Type.RELEASED,
                            "mail " + bounce.messageId()));
                    announce(round, bounce);
                });
    }

    private void announce(Round round, Bounce bounce) {
        Standing standing = Ledger.of(round).standing(bounce.address());
        ObjectNode data = decider.view(standing).putPOJO("bounce", BounceView.of(bounce));
        round.emit(new NewEvent(BOUNCE_RECORDED, bounce.address().text(), Json.write(data)));
        if (bounce.kind() == Kind.COMPLAINT && !bounce.proof().held()) {
            decider.disable(round, standing, DisabledReason.COMPLAINT, null);
        } else {
            decider.judge(round, bounce);
        }
    }

    /** An address's score with one more bounce. */
    private BounceScore extended(Ledger ledger, Standing before, Bounce bounce) {
        if (!before.counts(bounce)) {
            return before.score();
        }
        // One that was overtaken, as a large mail is by small ones, shifts every later window.
        Instant roseAt = before.score().roseAt();
        return roseAt != null && bounce.receivedAt().isBefore(roseAt)
                ? fold(ledger, before).score()
                : before.score().after(bounce.receivedAt(), rules);
    }

    /** Looks through an address's other bounces only where this one was its most telling, and now tells less. */
    private static @Nullable Bounce mostTellingWith(Ledger ledger, Standing before, Bounce bounce) {
        Bounce last = before.lastBounce();
        if (last == null || !last.supersedes(bounce)) {
            return bounce;
        }
        return last.source().equals(bounce.source()) ? ledger.mostTelling(bounce.address()) : last;
    }

    private void refold(Round round, Address address) {
        Ledger ledger = Ledger.of(round);
        Standing before = ledger.standing(address);
        ledger.put(before.rescored(fold(ledger, before).score(), ledger.mostTelling(address)));
        decider.reconsider(round, address);
    }

    private Fold fold(Ledger ledger, Standing standing) {
        return Fold.of(BounceScore.ZERO, ledger.counting(standing), rules);
    }

    /** Notes that an enabled address's bounces would disable it now, or that a disabled one's never would have. */
    private void dispute(Round round, Address address) {
        Ledger ledger = Ledger.of(round);
        Standing standing = ledger.standing(address);
        Disabling disabling = standing.disabling();
        boolean disagrees = disabling == null
                ? decider.grounds(round)
                        .provenOnly()
                        .holdUntil(standing, Grounds.ALL_REASONS)
                        .isPresent()
                : disabling.reason() == DisabledReason.BOUNCES
                        && !fold(ledger, standing).disables()
                        && new Grounds(round, rules, disabling.at(), null)
                                .deadUntil(standing)
                                .isEmpty();
        if (disagrees) {
            ledger.add(Decision.of(standing, clock.instant(), Decision.Type.DISPUTED, null));
        }
    }
}
