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
    public record Filed(long messageId, boolean isNews) {}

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
            Instant now) {
        byte[] hash = draft.hash();
        long bodyId = tx.first(
                        "SELECT body_id FROM messages WHERE hash = ? LIMIT 1", row -> row.number("body_id"), hash)
                .orElseGet(() -> draft.publish(tx));
        List<Filed> filed = new ArrayList<>();
        recipientsByMailbox.forEach((mailbox, recipients) -> {
            long id = tx.first("""
                            INSERT INTO messages (mailbox, hash, size, received_at, body_id) VALUES (?, ?, ?, ?, ?)
                            ON CONFLICT DO NOTHING RETURNING id
                            """, row -> row.number("id"), mailbox, hash, draft.size(), now, bodyId)
                    .orElseGet(() ->
                            tx.number("SELECT id AS n FROM messages WHERE hash = ? AND mailbox = ?", hash, mailbox));
            int added = 0;
            for (String recipient : recipients) {
                added += add(tx, new Delivery(id, recipient, envelope.sender(), now, envelope.trace()));
            }
            filed.add(new Filed(id, added > 0));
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
                INSERT INTO deliveries (message_id, recipient, sender, received_at, protocol, peer, greeting, tls)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING
                """,
                delivery.messageId(),
                delivery.recipient(),
                delivery.sender(),
                delivery.receivedAt(),
                trace.protocol(),
                trace.peer(),
                trace.greeting(),
                trace.tls());
    }

    public static Optional<StoredMessage> find(Transaction tx, long id) {
        return tx.first("SELECT * FROM messages WHERE id = ?", StoredMessage::from, id);
    }

    public static List<StoredMessage> findAll(Transaction tx, List<Long> ids) {
        return tx.listIn("SELECT * FROM messages WHERE id IN (?)", StoredMessage::from, ids);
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
                                new Trace(
                                        row.text("protocol"),
                                        row.textOrNull("peer"),
                                        row.textOrNull("greeting"),
                                        row.textOrNull("tls"))),
                        messageIds)
                .stream()
                .collect(Collectors.groupingBy(Delivery::messageId));
    }

    /** When these bytes first arrived, in any mailbox. */
    public static Instant firstReceipt(Transaction tx, StoredMessage message) {
        return tx.first(
                        "SELECT received_at FROM messages WHERE hash = ? ORDER BY received_at LIMIT 1",
                        row -> row.time("received_at"),
                        HexFormat.of().parseHex(message.hash()))
                .orElse(message.receivedAt());
    }

    public static long count(Transaction tx) {
        return tx.number("SELECT count(*) AS n FROM messages");
    }
}
