package io.mailweir.process.pipeline;

import static java.util.Objects.requireNonNull;

import io.mailweir.api.Verdict;
import io.mailweir.core.Json;
import io.mailweir.core.derive.Dependencies;
import io.mailweir.core.derive.Origin;
import io.mailweir.core.derive.Round;
import io.mailweir.core.events.NewEvent;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.core.mailstore.Delivery;
import io.mailweir.core.mailstore.Messages;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.bounce.ReceivedNotice;
import io.mailweir.process.bounce.Scoring;
import io.mailweir.process.classify.Extensions;
import io.mailweir.process.classify.Subject;
import io.mailweir.process.conversation.Threading;
import io.mailweir.process.returnpath.Tie;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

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
    void read(Round round, Evaluator.Evaluated mail, MailFacts facts, Origin origin) {
        MessageState before = FactTable.of(round).get(mail.stored().message().id());
        boolean announces = origin == Origin.LIVE && !before.announced();
        if (announces || !facts.bundle().equals(before.bundle())) {
            var after = new MessageState(
                    before.message(),
                    mail.banned() ? before.flags().withBan() : before.flags(),
                    facts,
                    before.announced() || announces,
                    before.revision() + 1);
            store(round, before, after, origin);
            if (announces || isNews(before, after, origin)) {
                emit(round, announces ? MESSAGE_RECEIVED : MESSAGE_CHANGED, after, mail.deliveries());
            }
        }
        Tie.of(round.snapshot(), mail.deliveries(), facts.heading(), facts.verdict())
                .ifPresent(tie -> tie.keep(round));
        score(round, before, facts, origin);
    }

    /** Takes a message's facts after something that they rest on has changed. */
    void revised(Round round, MessageState before, MailFacts facts, Origin origin) {
        var after =
                new MessageState(before.message(), before.flags(), facts, before.announced(), before.revision() + 1);
        store(round, before, after, origin);
        if (isNews(before, after, origin)) {
            emit(
                    round,
                    MESSAGE_CHANGED,
                    after,
                    Messages.deliveries(round.snapshot(), before.message().id()));
        }
        if (!facts.verdict().equals(requireNonNull(before.facts()).verdict())) {
            score(round, before, facts, Origin.REDERIVATION);
        }
    }

    void flagged(Round round, Flags.Change change) {
        MessageState before = FactTable.of(round).get(change.message());
        Flags flags = before.flags().after(change);
        var after =
                new MessageState(before.message(), flags, before.facts(), before.announced(), before.revision() + 1);
        if (before.facts() == null) {
            FactTable.of(round).put(after);
        } else if (!flags.equals(before.flags())) {
            store(round, before, after, Origin.LIVE);
            emit(round, MESSAGE_CHANGED, after, Messages.deliveries(round.snapshot(), change.message()));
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
        if (before.facts() == null) {
            threading(round).add(after.asMember());
        } else {
            threading(round).update(before.asMember(), after.asMember());
        }
    }

    private void score(Round round, MessageState before, MailFacts facts, Origin origin) {
        Verdict old = before.facts() == null ? Verdict.EMPTY : before.facts().verdict();
        if (ReceivedNotice.reports(old) || ReceivedNotice.reports(facts.verdict())) {
            StoredMessage message = before.message();
            Reading header = new Reading(message, () -> bodies.openWithin(round.snapshot(), message)).headerOnly();
            scoring.replace(
                    round,
                    new ReceivedNotice(
                            message,
                            facts.heading(),
                            facts.verdict(),
                            () -> header.orEmpty().headers("authentication-results")),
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
                () -> new Threading(round, (tx, id) -> FactTable.find(tx, id).asMember()));
    }
}
