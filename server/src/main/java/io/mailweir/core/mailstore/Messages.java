package io.mailweir.core.mailstore;

import io.mailweir.core.db.Cursors;
import io.mailweir.core.db.Transaction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The table of messages, and the folders that they were imported from. */
public final class Messages {
    /**
     * Where a mail went in one mailbox.
     *
     * @param isNews false for a repeat, which changed nothing
     */
    public record Filed(long messageId, boolean isCreated, boolean isNews, Priority priority) {}

    /** One mailbox that a mail goes to. */
    public record Destination(String mailbox, List<String> recipients, Priority priority) {}

    /** When a mail came, and whether it was imported as history. */
    public record Receipt(Instant at, boolean past) {}

    private static final String SKIPPED_IDS = "skipped message ids";

    private Messages() {}

    /**
     * Files a finished draft under each mailbox, for that mailbox's recipients. The mailboxes share one body, and a
     * message or delivery that is there already stays as it is. Only a stub gets its bytes back, from a live mail.
     */
    public static List<Filed> file(
            Transaction tx,
            Draft draft,
            Envelope envelope,
            List<Destination> destinations,
            Receipt receipt,
            Instant now) {
        byte[] hash = draft.hash();
        long bodyId = tx.first(
                        "SELECT body_id FROM messages WHERE hash = ? AND kept = 'whole' LIMIT 1"
                                + tx.dialect().forShare(),
                        row -> row.number("body_id"),
                        hash)
                .orElseGet(() -> draft.publish(tx));
        List<Filed> filed = new ArrayList<>();
        for (Destination destination : destinations) {
            String mailbox = destination.mailbox();
            Priority priority = destination.priority();
            Optional<Long> created = tx.first(
                    """
                    INSERT INTO messages (mailbox, hash, size, received_at, stored_at, level, priority, rank, crlf_size, body_id, body_size)
                    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id
                    """,
                    row -> row.number("id"),
                    mailbox,
                    hash,
                    draft.size(),
                    receipt.at(),
                    now,
                    priority.level(),
                    priority.number(),
                    priority.rank(),
                    draft.crlfSize(),
                    bodyId,
                    draft.size());
            long id = created.orElseGet(
                    () -> tx.number("SELECT id AS n FROM messages WHERE hash = ? AND mailbox = ?", hash, mailbox));
            int added = 0;
            for (String recipient : destination.recipients()) {
                added += Deliveries.add(
                        tx,
                        new Delivery(id, recipient, envelope.sender(), receipt.at(), receipt.past(), envelope.trace()));
            }
            boolean restored = created.isEmpty() && !receipt.past() && restore(tx, id, bodyId, draft, now);
            filed.add(new Filed(id, created.isPresent(), added > 0 || restored, priority));
        }
        if (filed.stream().noneMatch(Filed::isCreated)) { // Another writer was first, or it is a stub and stays one.
            Bodies.abandonIfUnused(tx, bodyId, hash);
        }
        return filed;
    }

    /** Puts a mail's bytes in the place of the stub that retention has left, if it has left one. */
    private static boolean restore(Transaction tx, long id, long bodyId, Draft draft, Instant now) {
        Optional<Long> stub = tx.first(
                "SELECT body_id FROM messages WHERE id = ? AND kept <> 'whole'", row -> row.number("body_id"), id);
        stub.ifPresent(stubId -> {
            tx.update(
                    "UPDATE messages SET body_id = ?, body_size = size, kept = 'whole', restored_at = ? WHERE id = ?",
                    bodyId,
                    now,
                    id);
            Bodies.abandonIfUnused(tx, stubId, draft.hash());
        });
        return stub.isPresent();
    }

    /** The ids of those that have got their bytes back, and of which more than the header is left. */
    public static List<Long> restoredAfter(Transaction tx, long id, int limit) {
        return tx.list(
                "SELECT id FROM messages WHERE restored_at IS NOT NULL AND kept <> 'header' AND id > ? ORDER BY id LIMIT ?",
                row -> row.number("id"),
                id,
                limit);
    }

    /** The ids of a message and of its copies in other mailboxes. */
    public static List<Long> withCopies(Transaction tx, long id) {
        return tx.list(
                "SELECT id FROM messages WHERE hash = (SELECT hash FROM messages WHERE id = ?) ORDER BY id",
                row -> row.number("id"),
                id);
    }

    public static Optional<StoredMessage> find(Transaction tx, long id) {
        return tx.first("SELECT * FROM messages WHERE id = ?", StoredMessage::from, id);
    }

    public static Map<Long, StoredMessage> byId(Transaction tx, List<Long> ids) {
        Map<Long, StoredMessage> found = new HashMap<>();
        tx.listIn("SELECT * FROM messages WHERE id IN (?)", StoredMessage::from, ids)
                .forEach(message -> found.put(message.id(), message));
        return found;
    }

    /** A message with the bytes of a finished draft. */
    public static Optional<StoredMessage> findSame(Transaction tx, Draft draft) {
        return tx.first("SELECT * FROM messages WHERE hash = ? LIMIT 1", StoredMessage::from, draft.hash());
    }

    /** The id of a mailbox's message that has one of some hashes. */
    public static Optional<Long> withHash(Transaction tx, String mailbox, List<byte[]> hashes) {
        return tx
                .listIn(
                        "SELECT id FROM messages WHERE mailbox = ? AND hash IN (?)",
                        row -> row.number("id"),
                        hashes,
                        mailbox)
                .stream()
                .findFirst();
    }

    /** The names of those that hold mail, with one step in the index for each. */
    public static List<String> mailboxes(Transaction tx) {
        Function<String, Optional<String>> after = name -> tx.first(
                "SELECT mailbox FROM messages WHERE mailbox > ? ORDER BY mailbox LIMIT 1",
                row -> row.text("mailbox"),
                name);
        return Stream.iterate(after.apply(""), Optional::isPresent, name -> name.flatMap(after))
                .flatMap(Optional::stream)
                .toList();
    }

    public static void setPriority(Transaction tx, long id, Priority priority) {
        tx.update(
                "UPDATE messages SET level = ?, priority = ?, rank = ? WHERE id = ?",
                priority.level(),
                priority.number(),
                priority.rank(),
                id);
    }

    /** Puts a stub in the place of a message's bytes, unless those have been replaced meanwhile. */
    public static boolean replaceBody(Transaction tx, StoredMessage message, Draft stub, StoredMessage.Kept kept) {
        long stubId = stub.publish(tx);
        boolean replaced = tx.update(
                        "UPDATE messages SET body_id = ?, body_size = ?, kept = ? WHERE id = ? AND body_id = ?",
                        stubId,
                        stub.size(),
                        kept,
                        message.id(),
                        message.body().id())
                == 1;
        Bodies.abandonIfUnused(
                tx, replaced ? message.body().id() : stubId, HexFormat.of().parseHex(message.hash()));
        return replaced;
    }

    /** Removes a message, and returns one with the same bytes in another mailbox, if there is one. */
    public static Optional<Long> remove(Transaction tx, StoredMessage message) {
        byte[] hash = HexFormat.of().parseHex(message.hash());
        tx.list("DELETE FROM messages WHERE id = ? RETURNING body_id", row -> row.number("body_id"), message.id())
                .forEach(body -> Bodies.abandonIfUnused(tx, body, hash));
        Deliveries.remove(tx, message.id());
        tx.update("DELETE FROM message_folders WHERE message_id = ?", message.id());
        return tx.first("SELECT id FROM messages WHERE hash = ? LIMIT 1", row -> row.number("id"), hash);
    }

    public static void addToFolder(Transaction tx, long messageId, String folder) {
        tx.update(
                "INSERT INTO message_folders (folder, message_id) VALUES (?, ?) ON CONFLICT DO NOTHING",
                folder,
                messageId);
    }

    /** The selected messages with ids after one and up to another, in order. */
    public static List<StoredMessage> page(Transaction tx, Selection selection, long afterId, long lastId, int limit) {
        String id = selection.id();
        return tx.list(
                "SELECT m.*" + selection.fromWhere() + id + " > ? AND " + id + " <= ? ORDER BY " + id + " LIMIT ?",
                StoredMessage::from,
                selection.arguments(afterId, lastId, limit));
    }

    public static long count(Transaction tx, Selection selection, long lastId) {
        return tx.number(
                "SELECT count(*) AS n" + selection.fromWhere() + selection.id() + " <= ?", selection.arguments(lastId));
    }

    public static long lastId(Transaction tx) {
        return tx.number("SELECT coalesce(max(id), 0) AS n FROM messages");
    }

    /** Leaves so many ids unused. */
    public static void skipIds(Transaction tx, long count) {
        tx.dialect().skipIds(tx, "messages", count);
        long skipped = Cursors.position(tx, SKIPPED_IDS);
        Cursors.advance(tx, SKIPPED_IDS, skipped, skipped + count);
    }

    /** About how many were stored, the deleted ones included. */
    public static long countEverStored(Transaction tx) {
        long skipped = Cursors.position(tx, SKIPPED_IDS);
        long last = lastId(tx);
        return last > skipped ? last - skipped : last;
    }

    public static Optional<Instant> lastStoredAt(Transaction tx) {
        return tx.first("SELECT stored_at FROM messages ORDER BY id DESC LIMIT 1", row -> row.time("stored_at"));
    }

    public static long countAll(Transaction tx) {
        return tx.number("SELECT count(*) AS n FROM messages");
    }
}
