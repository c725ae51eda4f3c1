package io.mailweir.core.mailstore;

import io.mailweir.core.db.Row;
import io.mailweir.core.db.Transaction;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The table of each message's arrivals. */
public final class Deliveries {
    private Deliveries() {}

    /** Returns 1 when it is news. */
    static int add(Transaction tx, Delivery delivery) {
        Trace trace = delivery.trace();
        return tx.update(
                """
                INSERT INTO deliveries (message_id, recipient, sender, received_at, past, protocol, peer, greeting, tls)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (message_id, recipient) DO UPDATE SET past = FALSE, received_at = excluded.received_at,
                    protocol = excluded.protocol, peer = excluded.peer, greeting = excluded.greeting, tls = excluded.tls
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

    public static List<Delivery> of(Transaction tx, long messageId) {
        return of(tx, List.of(messageId)).getOrDefault(messageId, List.of());
    }

    /** The deliveries of each message, earliest first. */
    public static Map<Long, List<Delivery>> of(Transaction tx, List<Long> messageIds) {
        return tx
                .listIn(
                        "SELECT * FROM deliveries WHERE message_id IN (?) ORDER BY received_at, recipient",
                        Deliveries::delivery,
                        messageIds)
                .stream()
                .collect(Collectors.groupingBy(Delivery::messageId));
    }

    /** Each arrival of these bytes, in any mailbox: the live ones first, and those earliest first. */
    public static List<Delivery> ofSame(Transaction tx, StoredMessage message) {
        return tx.list("""
                SELECT d.* FROM messages m JOIN deliveries d ON d.message_id = m.id
                WHERE m.hash = ? ORDER BY d.past, d.received_at, d.recipient
                """, Deliveries::delivery, HexFormat.of().parseHex(message.hash()));
    }

    private static Delivery delivery(Row row) throws SQLException {
        return new Delivery(
                row.number("message_id"),
                row.text("recipient"),
                row.textOrNull("sender"),
                row.time("received_at"),
                row.flag("past"),
                new Trace(
                        row.term("protocol", WayIn.class),
                        row.textOrNull("peer"),
                        row.textOrNull("greeting"),
                        row.textOrNull("tls")));
    }

    static void remove(Transaction tx, long messageId) {
        tx.update("DELETE FROM deliveries WHERE message_id = ?", messageId);
    }
}
