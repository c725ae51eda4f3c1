package io.mailweir.process.pipeline;

import io.mailweir.core.Json;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Processor;
import io.mailweir.core.derive.Round;
import io.mailweir.core.derive.Work;
import io.mailweir.core.events.NewEvent;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.core.mailstore.Delivery;
import io.mailweir.core.mailstore.Messages;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.bounce.Bounce;
import io.mailweir.process.bounce.Scoring;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads accepted mail, and gives the round its facts, its bounces and the event that announces it. */
public final class MailProcessor implements Processor {
    public static final String MESSAGE_RECEIVED = "message.received";

    private static final String TYPE = "message";

    /** The middle one of three levels, behind the commands' lane. */
    private static final int LANE = 2;

    /** How long smaller mail may overtake a mail of the largest size. After that its turn comes, so it cannot starve. */
    private static final Duration HANDICAP = Duration.ofMinutes(4);

    private record Loaded(StoredMessage message, List<Delivery> deliveries, InputStream raw) {}

    private final Database database;
    private final Bodies bodies;
    private final Scoring scoring;

    public MailProcessor(Database database, Bodies bodies, Scoring scoring) {
        this.database = database;
        this.bodies = bodies;
        this.scoring = scoring;
    }

    static Work work(long messageId, Instant receivedAt, long bytes, long maxBytes) {
        // In whole seconds, so that mail of ordinary size keeps its order.
        return new Work(TYPE, messageId, LANE, receivedAt.plusSeconds(HANDICAP.toSeconds() * bytes / maxBytes), bytes);
    }

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public Consumer<Round> prepare(List<Work> slice) {
        List<Consumer<Round>> steps =
                database.read(tx -> load(tx, slice)).stream().map(this::prepare).toList();
        return round -> steps.forEach(step -> step.accept(round));
    }

    private List<Loaded> load(Transaction tx, List<Work> slice) {
        List<Long> ids = slice.stream().map(Work::ref).toList();
        Map<Long, List<Delivery>> deliveries = Messages.deliveries(tx, ids);
        return Messages.findAll(tx, ids).stream()
                .sorted(Comparator.comparingInt(message -> ids.indexOf(message.id())))
                .map(message ->
                        new Loaded(message, deliveries.getOrDefault(message.id(), List.of()), bodies.open(tx, message)))
                .toList();
    }

    private Consumer<Round> prepare(Loaded loaded) {
        StoredMessage message = loaded.message();
        MailFacts facts = Reading.of(loaded.raw()).facts();
        var entry = FactTable.Entry.of(message.id(), facts);
        var received = new NewEvent(
                MESSAGE_RECEIVED,
                String.valueOf(message.id()),
                Json.write(MessageView.of(message, facts, loaded.deliveries())));
        return round -> {
            if (round.overlay(FactTable.class, FactTable::new).add(round.snapshot(), entry)) {
                round.emit(received);
            }
            if (!facts.recipients().isEmpty()) {
                Instant receivedAt = Messages.firstReceipt(round.snapshot(), message);
                Bounce.inMail(message, receivedAt, facts.kind(), facts.recipients())
                        .forEach(bounce -> scoring.record(round, bounce));
            }
        };
    }
}
