package io.mailweir.core.derive;

import io.mailweir.core.db.Transaction;
import io.mailweir.core.threads.Signal;
import java.util.List;

/** The work that has been accepted and not yet processed. */
public final class Inbox {
    /** A row of the inbox, with how often it was begun in a round of its own. */
    record Entry(long id, Work work, int attempts) {}

    private final Signal added = new Signal();
    private final Signal processed = new Signal();

    /** Adds work in the transaction that stores its input. Call {@link #wake()} after the commit. */
    public static void add(Transaction tx, Work work) {
        tx.update(
                "INSERT INTO inbox (type, ref, lane, rank, bytes) VALUES (?, ?, ?, ?, ?)",
                work.type(),
                work.ref(),
                work.lane(),
                work.rank(),
                work.bytes());
    }

    public void wake() {
        added.raise();
    }

    public static long size(Transaction tx) {
        return tx.number("SELECT count(*) AS n FROM inbox");
    }

    Signal added() {
        return added;
    }

    /** Raised after each round of this node. */
    Signal processed() {
        return processed;
    }

    static List<Entry> next(Transaction tx, int limit) {
        return tx.list(
                "SELECT * FROM inbox ORDER BY lane, rank, id LIMIT ?",
                row -> new Entry(
                        row.number("id"),
                        new Work(
                                row.text("type"),
                                row.number("ref"),
                                row.integer("lane"),
                                row.time("rank"),
                                row.number("bytes")),
                        row.integer("attempts")),
                limit);
    }

    static int setAttempts(Transaction tx, Entry entry, int attempts) {
        return tx.update("UPDATE inbox SET attempts = ? WHERE id = ?", attempts, entry.id());
    }

    static void remove(Transaction tx, List<Entry> entries) {
        tx.updateEach("DELETE FROM inbox WHERE id = ?", entries, entry -> Transaction.values(entry.id()));
    }
}
