package io.mailweir.core.events;

import io.mailweir.core.db.Database;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.threads.Signal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/** Appends to the log and reads it. */
public final class EventLog {
    private final String idPrefix;
    private final Signal grown = new Signal();

    public EventLog(Database database) {
        idPrefix = "evt_"
                + database.read(tx -> tx.list("SELECT name FROM event_log", row -> row.text("name"))
                        .getFirst()) + "_";
    }

    /** The public id. It names the log too, so that a receiver does not take a new store's events for repeats. */
    public String id(long number) {
        return idPrefix + number;
    }

    /** The number in one of this log's ids. */
    public Optional<String> numberIn(String id) {
        return id.startsWith(idPrefix) ? Optional.of(id.substring(idPrefix.length())) : Optional.empty();
    }

    /** Raised after this node has committed events. */
    public Signal grown() {
        return grown;
    }

    /** Numbers come from a row that stays locked until the commit. A sequence would let a reader skip a late commit. */
    public static void append(Transaction tx, List<NewEvent> events, Instant at) {
        if (events.isEmpty()) {
            return;
        }
        long last = tx.number(
                "UPDATE event_log SET last_number = last_number + ? RETURNING last_number AS n", events.size());
        var number = new AtomicLong(last - events.size());
        tx.updateEach(
                "INSERT INTO events (number, type, happened_at, subject, data) VALUES (?, ?, ?, ?, ?)",
                events,
                event -> Transaction.values(number.incrementAndGet(), event.type(), at, event.subject(), event.data()));
    }

    public static long lastNumber(Transaction tx) {
        return tx.number("SELECT last_number AS n FROM event_log");
    }

    /** The types of the events that follow a number, by their numbers. */
    public static SortedMap<Long, String> typesAfter(Transaction tx, long number, int limit) {
        SortedMap<Long, String> types = new TreeMap<>();
        tx.list(
                        "SELECT number, type FROM events WHERE number > ? ORDER BY number LIMIT ?",
                        row -> Map.entry(row.number("number"), row.text("type")),
                        number,
                        limit)
                .forEach(event -> types.put(event.getKey(), event.getValue()));
        return types;
    }

    public static Optional<Event> find(Transaction tx, long number) {
        return tx.first(
                "SELECT * FROM events WHERE number = ?",
                row -> new Event(number, row.text("type"), row.time("happened_at"), row.text("data")),
                number);
    }
}
