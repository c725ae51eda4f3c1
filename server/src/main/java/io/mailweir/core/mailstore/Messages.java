package io.mailweir.core.mailstore;

import io.mailweir.core.db.Row;
import io.mailweir.core.db.Transaction;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables of messages and their deliveries. */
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
                added += add(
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

    private static int add(Transaction tx, Delivery delivery) {
        Trace trace = delivery.trace();
        return tx.update(
                """
                INSERT INTO deliveries (message_id, recipient, sender, received_at, past, protocol, peer, greeting, tls)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (message_id, recipient) DO UPDATE SET past = FALSE, received_at = excluded.received_at
                WHERE deliveries.past AND NOT excluded.past
                """,
                delivery.messageId(),
                delivery.recipient(),
                delivery.sender(),
                delivery.receivedAt(),
                delivery.past(),
                trace.protocol(),
                trace.peer(),
                trace.greeting(),
                trace.tls());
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
        tx.update("DELETE FROM deliveries WHERE message_id = ?", message.id());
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

    public static List<Delivery> deliveries(Transaction tx, long messageId) {
        return deliveries(tx, List.of(messageId)).getOrDefault(messageId, List.of());
    }

    /** The deliveries of each message, earliest first. */
    public static Map<Long, List<Delivery>> deliveries(Transaction tx, List<Long> messageIds) {
        return tx
                .listIn(
                        "SELECT * FROM deliveries WHERE message_id IN (?) ORDER BY received_at, recipient",
                        Messages::delivery,
                        messageIds)
                .stream()
                .collect(Collectors.groupingBy(Delivery::messageId));
    }

    /** Each arrival of these bytes, in any mailbox: the live ones first, and those earliest first. */
    public static List<Delivery> deliveriesOfSame(Transaction tx, StoredMessage message) {
        return tx.list("""
                SELECT d.* FROM messages m JOIN deliveries d ON d.message_id = m.id
                WHERE m.hash = ? ORDER BY d.past, d.received_at, d.recipient
                """, Messages::delivery, HexFormat.of().parseHex(message.hash()));
    }

    private static Delivery delivery(Row row) throws SQLException {
        return new Delivery(
                row.number("message_id"),
                row.text("recipient"),
                row.textOrNull("sender"),
                row.time("received_at"),
                row.flag("past"),
                new Trace(
                        row.text("protocol"),
                        row.textOrNull("peer"),
                        row.textOrNull("greeting"),
                        row.textOrNull("tls")));
    }

    public static long countAll(Transaction tx) {
        return tx.number("SELECT count(*) AS n FROM messages");
    }
}
