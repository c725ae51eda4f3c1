package io.mailweir.process.pipeline;

import static java.util.Objects.requireNonNull;

import io.mailweir.api.Mail;
import io.mailweir.api.Verdict;
import io.mailweir.core.Json;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.derive.Dependencies;
import io.mailweir.core.derive.Origin;
import io.mailweir.core.derive.Round;
import io.mailweir.core.events.EventLog;
import io.mailweir.core.events.NewEvent;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.core.mailstore.Deliveries;
import io.mailweir.core.mailstore.Delivery;
import io.mailweir.core.mailstore.Messages;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.core.search.SearchIndex;
import io.mailweir.process.bounce.Forgetting;
import io.mailweir.process.bounce.ReceivedNotice;
import io.mailweir.process.bounce.Scoring;
import io.mailweir.process.bounce.SignsOfLife;
import io.mailweir.process.classify.Extensions;
import io.mailweir.process.classify.Subject;
import io.mailweir.process.conversation.Threading;
import io.mailweir.process.folder.Placements;
import io.mailweir.process.participant.Participants;
import io.mailweir.process.returnpath.Tie;
import io.mailweir.process.tally.Tallies;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries a change of one message to all that rests on it: its readers, its conversation, its bounces and the events. */
public final class Consequences {
    public static final String MESSAGE_RECEIVED = "message.received";
    public static final String MESSAGE_CHANGED = "message.changed";

    private final Extensions extensions;
    private final Scoring scoring;
    private final Bodies bodies;

    public Consequences(Extensions extensions, Scoring scoring, Bodies bodies) {
        this.bodies = bodies;
        this.extensions = extensions;
        this.scoring = scoring;
    }

    /** Takes a message's facts after it was read, for the first time or again. */
    void read(Round round, Evaluator.Evaluated mail, Flags flags, MailFacts facts, Origin origin) {
        MessageState before = FactTable.of(round).get(mail.stored().message().id());
        boolean announces = origin == Origin.LIVE && !before.announced();
        if (announces || !facts.bundle().equals(before.bundle())) {
            var after = new MessageState(
                    before.message(), flags, facts, before.announced() || announces, before.revision() + 1);
            store(round, before, after, origin);
            if (announces || isNews(before, after, origin)) {
                emit(round, announces ? MESSAGE_RECEIVED : MESSAGE_CHANGED, after, mail.deliveries());
            }
        }
        FactTable.of(round).index(before.message().id());
        noteAnswer(round, before, flags, facts, mail.deliveries());
        score(round, before, facts, mail.notice(), origin);
    }

    /** Takes a message's facts after something that they rest on has changed. */
    void revised(Round round, MessageState before, Flags flags, MailFacts facts, Origin origin) {
        var after = new MessageState(before.message(), flags, facts, before.announced(), before.revision() + 1);
        store(round, before, after, origin);
        if (isNews(before, after, origin)) {
            emit(
                    round,
                    MESSAGE_CHANGED,
                    after,
                    Deliveries.of(round.snapshot(), before.message().id()));
        }
        if (!facts.verdict().equals(requireNonNull(before.facts()).verdict())) {
            long id = before.message().id();
            if (!flags.readsAs(before.flags()) || !facts.findsTheSameAs(before.facts())) {
                FactTable.of(round).index(id);
            }
            noteAnswer(round, before, flags, facts, Deliveries.of(round.snapshot(), id));
            score(round, before, facts, null, Origin.REDERIVATION);
        }
    }

    /** Runs inside the commit. Erasing one person changes no other's score, so the mail's bounces then stay. */
    void deleted(Round round, Deletion deletion) {
        List<String> withdrawn = new ArrayList<>();
        for (long id : deletion.messages()) {
            FactTable.findAll(round.snapshot(), List.of(id))
                    .forEach(state -> delete(round, state, deletion.erasing() != null, withdrawn));
        }
        scoring.withdraw(round, withdrawn);
    }

    /** @param withdrawn is given the mail's hash if its bounces are to be taken back */
    private void delete(Round round, MessageState state, boolean keepsBounces, List<String> withdrawn) {
        Transaction tx = round.snapshot();
        StoredMessage message = state.message();
        if (state.facts() != null) {
            propagate(round, state, new MessageState(message, state.flags(), null, false, 0), Origin.LIVE);
            threading(round).remove(state.asMember());
        }
        FactTable.remove(tx, message.id());
        SearchIndex.forget(tx, message.id());
        Participants.remove(tx, message.id());
        SignsOfLife.of(round).remove(message.id());
        EventLog.erase(tx, message.id(), "message.");
        Commands.forget(tx, String.valueOf(message.id()));
        Messages.remove(tx, message).ifPresentOrElse(heir -> Forgetting.moveBounces(tx, message.hash(), heir), () -> {
            if (keepsBounces) {
                Forgetting.detachBounces(tx, message.hash());
            } else {
                withdrawn.add(message.hash());
            }
        });
    }

    void flagged(Round round, long id, Flags.Change change) {
        if (Messages.find(round.snapshot(), id).isEmpty()) {
            return;
        }

        MessageState before = FactTable.of(round).get(id);
        Flags flags = before.flags().after(change);
        var after =
                new MessageState(before.message(), flags, before.facts(), before.announced(), before.revision() + 1);
        if (before.facts() == null) {
            FactTable.of(round).put(after);
        } else if (!flags.equals(before.flags())) {
            store(round, before, after, Origin.LIVE);
            emit(round, MESSAGE_CHANGED, after, Deliveries.of(round.snapshot(), id));
        }
    }

    /** A new extension changes every mail, which is no news. That a bounce has turned out to be none is. */
    private static boolean isNews(MessageState before, MessageState after, Origin origin) {
        MailFacts old = before.facts();
        MailFacts now = requireNonNull(after.facts());
        if (old == null || origin == Origin.PAST || !before.announced()) {
            return false;
        }
        return origin == Origin.LIVE
                ? !now.bundle().changedSince(old.bundle()).isEmpty()
                : old.audience() != now.audience()
                        || old.verdict().kind() != now.verdict().kind();
    }

    private void store(Round round, MessageState before, MessageState after, Origin origin) {
        FactTable.of(round).put(after);
        propagate(round, before, after, origin);
        if (before.facts() == null) {
            threading(round).add(after.asMember());
        } else {
            threading(round).update(before.asMember(), after.asMember());
        }
    }

    /** To the daily counts, to its folder, and to the mail that reads this one's facts. */
    private void propagate(Round round, MessageState before, MessageState after, Origin origin) {
        count(round, before, -1);
        count(round, after, 1);
        if (!Objects.equals(before.place(), after.place())
                || !before.flags().set().equals(after.flags().set())) {
            Placements.of(round)
                    .put(after.message().id(), after.place(), after.flags().seen(), before.facts() == null);
        }
        Dependencies dependencies = Dependencies.of(round);
        dependencies.record(after.message().id(), before.bundle(), after.bundle());
        boolean renamed = !Objects.equals(before.messageId(), after.messageId());
        for (String fact :
                renamed ? extensions.versions().keySet() : after.bundle().changedSince(before.bundle())) {
            if (extensions.reads(fact)) {
                Stream.of(before.messageId(), after.messageId())
                        .filter(Objects::nonNull)
                        .forEach(id -> dependencies.changed(
                                Subject.factOf(after.message().mailbox(), id, fact), origin));
            }
        }
    }

    private static void count(Round round, MessageState state, int change) {
        if (state.facts() != null) {
            Tallies.of(round)
                    .add(
                            Tallies.Series.KIND,
                            state.message().receivedAt(),
                            state.facts().verdict().kind().id(),
                            state.message().id(),
                            change);
        }
    }

    /** Keeps the record of the mail of ours that it answers, and notes whose address it shows to work. */
    private static void noteAnswer(
            Round round, MessageState before, Flags flags, MailFacts facts, List<Delivery> deliveries) {
        Optional<Tie> tie = Tie.of(round.snapshot(), deliveries, facts.heading(), facts.verdict());
        tie.ifPresent(found -> found.keep(round));
        if (before.facts() != null) {
            SignsOfLife.of(round).remove(before.message().id());
        }
        if (!flags.banned()) {
            SignsOfLife.of(round)
                    .add(
                            before.message(),
                            facts.heading(),
                            facts.verdict(),
                            tie.map(Tie::mail).orElse(null));
        }
    }

    /** @param parsed null where the mail is not at hand, and is read only if its evidence depends on it */
    private void score(Round round, MessageState before, MailFacts facts, @Nullable Mail parsed, Origin origin) {
        Verdict old = before.facts() == null ? Verdict.EMPTY : before.facts().verdict();
        if (ReceivedNotice.reports(old) || ReceivedNotice.reports(facts.verdict())) {
            StoredMessage message = before.message();
            var reading = new Reading(message, () -> bodies.openWithin(round.snapshot(), message));
            scoring.replace(
                    round,
                    new ReceivedNotice(
                            message,
                            facts.heading(),
                            facts.verdict(),
                            () -> parsed != null ? parsed : reading.orEmpty()),
                    origin);
        }
    }

    private static void emit(Round round, String type, MessageState state, List<Delivery> deliveries) {
        if (state.flags().banned()) {
            return;
        }
        long id = state.message().id();
        var view = MessageView.of(round.snapshot(), state, threading(round).conversationOf(id), deliveries);
        round.emit(new NewEvent(type, String.valueOf(id), Json.write(view)));
    }

    private static Threading threading(Round round) {
        return round.overlay(
                Threading.class,
                () -> new Threading(
                        round,
                        (tx, id) ->
                                FactTable.findBrief(tx, List.of(id)).getFirst().asMember()));
    }
}
