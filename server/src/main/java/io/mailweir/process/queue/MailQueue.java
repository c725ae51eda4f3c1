package io.mailweir.process.queue;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.Level;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.derive.Inbox;
import io.mailweir.core.derive.Lane;
import io.mailweir.core.events.EventLog;
import io.mailweir.core.jobs.Jobs;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.core.mailstore.Deliveries;
import io.mailweir.core.mailstore.Delivery;
import io.mailweir.core.mailstore.Messages;
import io.mailweir.core.mailstore.Priority;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.accept.AcceptSettings;
import io.mailweir.process.facts.MailProcessor;
import io.mailweir.process.priority.PrioritySettings;
import io.mailweir.process.stored.Reading;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** The live mail that waits to be processed or for a callback: shows it, and gives it its priority anew. */
public final class MailQueue {
    private static final int PAGE = 200;

    /**
     * How much waits at one level.
     *
     * @param callbacks the calls that have not been tried yet
     */
    public record LevelView(Level level, int min, int max, long unprocessed, long callbacks) {}

    /** A mail, and what it waits for: {@code processing} or a subscriber's queue. */
    public record Waiting(
            String message,
            Level level,
            int priority,
            String waitsFor,
            String mailbox,
            long size,
            Instant receivedAt) {}

    /** How many mails were waiting, and how many of those have another priority now. */
    public record Recalculation(int waiting, int changed) {}

    private final Database database;
    private final Bodies bodies;
    private final Callbacks callbacks;

    public MailQueue(Database database, Bodies bodies, Callbacks callbacks) {
        this.database = database;
        this.bodies = bodies;
        this.callbacks = callbacks;
    }

    public List<LevelView> levels(ReadTransaction tx, PrioritySettings settings) {
        return Stream.of(Level.values())
                .map(level -> new LevelView(
                        level,
                        settings.band(level).min(),
                        settings.band(level).max(),
                        Inbox.sizeOf(tx, Lane.of(level)),
                        callbacks.queues().stream()
                                .mapToLong(queue -> Jobs.countFresh(tx, queue, level))
                                .sum()))
                .toList();
    }

    /** How long the live mail that is next in line has waited to be processed, at the level where that is longest. */
    public static Duration age(ReadTransaction tx, Instant now) {
        return Stream.of(Level.values())
                .flatMap(level -> Inbox.first(tx, Lane.of(level), 1).stream())
                .flatMap(work -> Messages.find(tx, work.ref()).stream())
                .map(message -> Duration.between(message.storedAt(), now))
                .reduce(Duration.ZERO, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    /** The most urgent mail. */
    public List<Waiting> next(ReadTransaction tx, int limit) {
        List<Map.Entry<Long, String>> places = new ArrayList<>();
        for (Level level : Level.values()) {
            Inbox.first(tx, Lane.of(level), limit).forEach(work -> places.add(Map.entry(work.ref(), "processing")));
            callbacks
                    .queues()
                    .forEach(queue ->
                            Jobs.firstCauses(tx, queue, level, limit).forEach(id -> places.add(Map.entry(id, queue))));
        }
        Map<Long, StoredMessage> messages =
                Messages.byId(tx, places.stream().map(Map.Entry::getKey).toList());
        return places.stream()
                .filter(place -> messages.containsKey(place.getKey()))
                .map(place -> Map.entry(requireNonNull(messages.get(place.getKey())), place.getValue()))
                .sorted(Comparator.comparing(
                        place -> place.getKey().priority(),
                        Comparator.comparing(Priority::level).thenComparing(Priority::rank)))
                .limit(limit)
                .map(place -> waiting(place.getKey(), place.getValue()))
                .toList();
    }

    private static Waiting waiting(StoredMessage message, String waitsFor) {
        Priority priority = message.priority();
        return new Waiting(
                String.valueOf(message.id()),
                priority.level(),
                priority.number(),
                waitsFor,
                message.mailbox(),
                message.size(),
                message.receivedAt());
    }

    public Recalculation reprioritize(AcceptSettings settings) {
        Map<Long, List<Long>> rows = new HashMap<>();
        List<Long> ids = database.read(tx -> {
            rows.putAll(Inbox.rowsByRef(tx, MailProcessor.LIVE_TYPE));
            return Stream.of(rows.keySet(), Jobs.causes(tx), EventLog.causesAfter(tx, callbacks.handedOut(tx)))
                    .flatMap(Collection::stream)
                    .distinct()
                    .sorted()
                    .toList();
        });
        int changed = 0;
        for (List<Long> page : ids.stream().gather(Gatherers.windowFixed(PAGE)).toList()) {
            Map<Long, Priority> changes = changes(page, settings);
            changed += changes.isEmpty()
                    ? 0
                    : database.write(tx -> {
                        changes.forEach((id, priority) -> {
                            Messages.setPriority(tx, id, priority);
                            Jobs.move(tx, id, priority.level(), priority.rank());
                            rows.getOrDefault(id, List.of())
                                    .forEach(row -> Inbox.move(tx, row, MailProcessor.live(id, 0, priority)));
                        });
                        return changes.size();
                    });
        }
        return new Recalculation(ids.size(), changed);
    }

    private Map<Long, Priority> changes(List<Long> ids, AcceptSettings settings) {
        Map<Long, List<Delivery>> deliveries = database.read(tx -> Deliveries.of(tx, ids));
        Map<Long, Priority> changes = new TreeMap<>();
        database.read(tx -> Messages.byId(tx, ids)).forEach((id, message) -> {
            Reading header = new Reading(message, () -> bodies.open(message)).headerOnly();
            Level level = settings.priority()
                    .level(
                            message.mailbox(),
                            requireNonNull(deliveries.get(id)).getFirst().sender(),
                            header::orEmpty);
            Priority priority = settings.priorityOf(level, message.receivedAt(), message.size());
            if (!priority.equals(message.priority())) {
                changes.put(id, priority);
            }
        });
        return changes;
    }
}
