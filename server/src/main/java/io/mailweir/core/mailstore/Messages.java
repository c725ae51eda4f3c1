package io.mailweir.core.mailstore;

import io.mailweir.core.db.Transaction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The tables of messages and their deliveries. */
public final class Messages {
    /**
     * Where a mail went in one mailbox.
     *
     * @param isNews false for a repeat, which changed nothing
     */
    public record Filed(long messageId, boolean isCreated, boolean isNews) {}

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
            Map<String, List<String>> recipientsByMailbox,
            Receipt receipt) {
        byte[] hash = draft.hash();
        long bodyId = tx.first(
                        "SELECT body_id FROM messages WHERE hash = ? LIMIT 1", row -> row.number("body_id"), hash)
                .orElseGet(() -> draft.publish(tx));
        List<Filed> filed = new ArrayList<>();
        recipientsByMailbox.forEach((mailbox, recipients) -> {
            Optional<Long> created =
                    tx.first("""
                            INSERT INTO messages (mailbox, hash, size, received_at, body_id) VALUES (?, ?, ?, ?, ?)
                            ON CONFLICT DO NOTHING RETURNING id
                            """, row -> row.number("id"), mailbox, hash, draft.size(), receipt.at(), bodyId);
            long id = created.orElseGet(
                    () -> tx.number("SELECT id AS n FROM messages WHERE hash = ? AND mailbox = ?", hash, mailbox));
            int added = 0;
            for (String recipient : recipients) {
                added += add(
                        tx,
                        new Delivery(id, recipient, envelope.sender(), receipt.at(), receipt.past(), envelope.trace()));
            }
            filed.add(new Filed(id, created.isPresent(), added > 0));
        });
        if (tx.dialect().isShared()) {
            // Another writer may have filed the same bytes since we looked.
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
                        row -> new Delivery(
                                row.number("message_id"),
                                row.text("recipient"),
                                row.textOrNull("sender"),
                                row.time("received_at"),
                                row.flag("past"),
                                new Trace(
                                        row.text("protocol"),
                                        row.textOrNull("peer"),
                                        row.textOrNull("greeting"),
                                        row.textOrNull("tls"))),
                        messageIds)
                .stream()
                .collect(Collectors.groupingBy(Delivery::messageId));
    }

    /** When these bytes first arrived live, in any mailbox, or else as history. */
    public static Receipt firstReceipt(Transaction tx, StoredMessage message) {
        return tx.first(
                        """
                        SELECT d.received_at, d.past FROM messages m JOIN deliveries d ON d.message_id = m.id
                        WHERE m.hash = ? ORDER BY d.past, d.received_at LIMIT 1
                        """,
                        row -> new Receipt(row.time("received_at"), row.flag("past")),
                        HexFormat.of().parseHex(message.hash()))
                .orElseThrow();
    }

    public static long countAll(Transaction tx) {
        return tx.number("SELECT count(*) AS n FROM messages");
    }
}
