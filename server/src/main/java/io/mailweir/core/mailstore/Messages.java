package io.mailweir.core.mailstore;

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

    private Messages() {}

    /**
     * Files a finished draft under each mailbox, for that mailbox's recipients. The mailboxes share one body, and a
     * message or delivery that is there already stays as it is.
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
            filed.add(new Filed(id, created.isPresent(), added > 0, priority));
        }
        if (filed.stream()
                .noneMatch(Filed::isCreated)) { // Another writer was first, or retention has left a stub of it.
            Bodies.abandonIfUnused(tx, bodyId, hash);
        }
        return filed;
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

    public static long countAll(Transaction tx) {
        return tx.number("SELECT count(*) AS n FROM messages");
    }
}
