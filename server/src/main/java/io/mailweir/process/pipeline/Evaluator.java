package io.mailweir.process.pipeline;

import io.mailweir.api.Mail;
import io.mailweir.core.db.Database;
import io.mailweir.core.derive.Bundle;
import io.mailweir.core.derive.Round;
import io.mailweir.core.derive.Source;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.core.mailstore.Deliveries;
import io.mailweir.core.mailstore.Delivery;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.Address;
import io.mailweir.process.bounce.ReceivedNotice;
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
import org.jspecify.annotations.Nullable;

/** Runs the extensions on stored mail. It changes nothing. */
public final class Evaluator {
    /**
     * A mail's facts as they come out now, beside those that are stored.
     *
     * @param flags those that it was read under
     * @param notice the mail itself if it reports on an address, which saves the round from parsing it again
     */
    record Evaluated(
            MessageState stored,
            Flags flags,
            List<Delivery> deliveries,
            MailFacts facts,
            @Nullable Mail notice,
            Reading.Result result) {}

    /**
     * What reading some mail again has shown.
     *
     * @param outdated the messages whose stored facts are not what comes out now
     * @param changedFacts how many of their facts have another value
     */
    public record Review(List<StoredMessage> outdated, int changedFacts, int unreadable, int missing) {}

    private record Loaded(MessageState state, Flags flags, List<Delivery> deliveries, Reading reading) {
        Loaded withBan() {
            return new Loaded(state, flags.withBan(true), deliveries, reading.headerOnly());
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
                            state.flags(),
                            deliveries.getOrDefault(state.message().id(), List.of()),
                            new Reading(state.message(), bodies.begin(tx, state.message())).under(state.flags())))
                    .toList();
        });
        List<Loaded> slice = anyBans.get() ? withBans(loaded) : loaded;
        slice.forEach(mail -> mail.reading().parse());
        return database.read(tx -> {
            Round round = Round.forReading(tx);
            return slice.stream()
                    .map(mail -> {
                        Subject subject =
                                subject(round, mail.state().message(), mail.flags(), mail.reading(), mail::deliveries);
                        MailFacts facts = MailFacts.of(extensions
                                .rules()
                                .deriveAll(subject, mail.state().bundle()));
                        return new Evaluated(
                                mail.state(),
                                mail.flags(),
                                mail.deliveries(),
                                facts,
                                ReceivedNotice.reports(facts.verdict())
                                        ? mail.reading().orNull()
                                        : null,
                                mail.reading().parse());
                    })
                    .toList();
        });
    }

    /** Of a mail whose sender is banned when it is first read, only the header is, until the ban is lifted. */
    private List<Loaded> withBans(List<Loaded> slice) {
        List<List<String>> senders = slice.stream()
                .map(mail -> mail.state().facts() != null
                        ? List.<String>of()
                        : Senders.of(mail.reading().headerOnly().orEmpty().from(), mail.deliveries()))
                .toList();
        return database.read(tx -> IntStream.range(0, slice.size())
                .mapToObj(i -> Senders.isAnyBanned(Round.forReading(tx), senders.get(i))
                        ? slice.get(i).withBan()
                        : slice.get(i))
                .toList());
    }

    /** Runs the extensions that are new, or read one of these sources. */
    MailFacts update(Round round, StoredMessage message, Flags flags, MailFacts facts, Set<Source> changed) {
        var reading = new Reading(message, () -> bodies.openWithin(round.snapshot(), message));
        Subject subject = subject(
                round, message, flags, reading.under(flags), () -> Deliveries.of(round.snapshot(), message.id()));
        Bundle bundle = extensions.rules().update(subject, facts.bundle(), changed);
        return bundle.equals(facts.bundle()) ? facts : MailFacts.of(bundle);
    }

    private Subject subject(
            Round round, StoredMessage message, Flags flags, Reading reading, Supplier<List<Delivery>> deliveries) {
        return new Subject(
                round,
                message.mailbox(),
                reading,
                () -> flags.banned()
                        ? Senders.bansOf(Senders.of(reading.orEmpty().from(), deliveries.get()))
                        : List.of(),
                () -> deliveries.get().stream()
                        .filter(delivery -> !delivery.recipient().isEmpty())
                        .map(delivery -> Address.of(delivery.recipient()))
                        .collect(Collectors.toSet()),
                address -> mailboxes.has(message.mailbox(), address),
                messageId -> FactTable.of(round).bundleOf(message.mailbox(), messageId));
    }
}
