package io.mailweir.process.pipeline;

import io.mailweir.core.db.Database;
import io.mailweir.core.derive.Bundle;
import io.mailweir.core.derive.Round;
import io.mailweir.core.derive.Source;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.core.mailstore.Deliveries;
import io.mailweir.core.mailstore.Delivery;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.Address;
import io.mailweir.process.classify.Extensions;
import io.mailweir.process.classify.Senders;
import io.mailweir.process.classify.Subject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs the extensions on stored mail. It changes nothing. */
public final class Evaluator {
    /** A mail's facts as they come out now, beside those that are stored. */
    record Evaluated(
            MessageState stored, boolean banned, List<Delivery> deliveries, MailFacts facts, Reading.Result result) {}

    /**
     * What reading some mail again has shown.
     *
     * @param outdated the messages whose stored facts are not what comes out now
     * @param changedFacts how many of their facts have another value
     */
    public record Review(List<StoredMessage> outdated, int changedFacts, int unreadable, int missing) {}

    private record Loaded(MessageState state, boolean banned, List<Delivery> deliveries, Reading reading) {
        Loaded withBan() {
            return new Loaded(state, true, deliveries, reading.headerOnly());
        }
    }

    private final Database database;
    private final Bodies bodies;
    private final Extensions extensions;
    private final Mailboxes mailboxes;

    public Evaluator(Database database, Bodies bodies, Extensions extensions, Mailboxes mailboxes) {
        this.database = database;
        this.bodies = bodies;
        this.extensions = extensions;
        this.mailboxes = mailboxes;
    }

    /** Reads a few mails again. Those that still wait for their first reading are left to that. */
    public Review review(List<Long> ids) {
        List<StoredMessage> outdated = new ArrayList<>();
        int changed = 0;
        List<Evaluated> all = fromScratch(database.read(tx -> FactTable.processed(tx, ids)));
        for (Evaluated mail : all) {
            Bundle stored = mail.stored().bundle();
            if (!stored.equals(mail.facts().bundle())) {
                outdated.add(mail.stored().message());
                changed += mail.facts().bundle().changedSince(stored).size();
            }
        }
        List<Reading.Result> results = all.stream().map(Evaluated::result).toList();
        return new Review(
                outdated,
                changed,
                Collections.frequency(results, Reading.Result.UNREADABLE),
                Collections.frequency(results, Reading.Result.MISSING));
    }

    /** Runs every extension on a few mails. No connection to the store is held while they are parsed. */
    List<Evaluated> fromScratch(List<Long> ids) {
        var anyBans = new AtomicBoolean();
        List<Loaded> loaded = database.read(tx -> {
            anyBans.set(Senders.anyBans(tx));
            Map<Long, List<Delivery>> deliveries = Deliveries.of(tx, ids);
            return FactTable.findAll(tx, ids).stream()
                    .map(state -> new Loaded(
                            state,
                            false,
                            deliveries.getOrDefault(state.message().id(), List.of()),
                            new Reading(state.message(), bodies.begin(tx, state.message()))))
                    .toList();
        });
        List<Loaded> slice = anyBans.get() ? withBans(loaded) : loaded;
        slice.forEach(mail -> mail.reading().parse());
        return database.read(tx -> {
            Round round = Round.forReading(tx);
            return slice.stream()
                    .map(mail -> {
                        Subject subject = subject(round, mail.state().message(), mail.reading(), mail::deliveries);
                        Bundle bundle = extensions
                                .rules()
                                .deriveAll(subject, mail.state().bundle());
                        return new Evaluated(
                                mail.state(),
                                mail.banned(),
                                mail.deliveries(),
                                MailFacts.of(bundle),
                                mail.reading().parse());
                    })
                    .toList();
        });
    }

    /** Of a mail whose sender is banned when it is first read, only the header ever is. */
    private List<Loaded> withBans(List<Loaded> slice) {
        List<List<String>> senders = slice.stream()
                .map(mail -> mail.state().facts() != null
                        ? List.<String>of()
                        : Senders.of(mail.reading().headerOnly().orEmpty().from(), mail.deliveries()))
                .toList();
        return database.read(tx -> IntStream.range(0, slice.size())
                .mapToObj(i -> slice.get(i).state().flags().banned() || Senders.isAnyBanned(tx, senders.get(i))
                        ? slice.get(i).withBan()
                        : slice.get(i))
                .toList());
    }

    /** Runs the extensions that are new, or read one of these sources. */
    MailFacts update(Round round, StoredMessage message, boolean banned, MailFacts facts, Set<Source> changed) {
        var reading = new Reading(message, () -> bodies.openWithin(round.snapshot(), message));
        Subject subject = subject(
                round,
                message,
                banned ? reading.headerOnly() : reading,
                () -> Deliveries.of(round.snapshot(), message.id()));
        Bundle bundle = extensions.rules().update(subject, facts.bundle(), changed);
        return bundle.equals(facts.bundle()) ? facts : MailFacts.of(bundle);
    }

    private Subject subject(Round round, StoredMessage message, Reading reading, Supplier<List<Delivery>> deliveries) {
        return new Subject(
                round,
                message.mailbox(),
                reading,
                () -> deliveries.get().stream()
                        .filter(delivery -> !delivery.recipient().isEmpty())
                        .map(delivery -> Address.of(delivery.recipient()))
                        .collect(Collectors.toSet()),
                address -> mailboxes.has(message.mailbox(), address),
                messageId -> FactTable.of(round).bundleOf(message.mailbox(), messageId));
    }
}
