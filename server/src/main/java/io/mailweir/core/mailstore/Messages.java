package io.mailweir.core.mailstore;

import io.mailweir.core.db.Cursors;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Table;
import io.mailweir.core.db.Transaction;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The table of messages, and the folders that they were imported from. */
public final class Messages {
    public static final List<Table> TABLES = List.of(
            new Table("messages", Table.Export.INCLUDED, Table.Retention.KEPT, new Table.GoesWithMail("id")),
            new Table("deliveries", Table.Export.INCLUDED, Table.Retention.KEPT, new Table.GoesWithMail("message_id")),
            Table.derivedFromMail("message_folders"));

    private static final String SKIPPED_IDS = "skipped message ids";

    private Messages() {}

    /** The ids of those that have got their bytes back, and of which more than the header is left. */
    public static List<Long> restoredAfter(ReadTransaction tx, long id, int limit) {
        return tx.list(
                "SELECT id FROM messages WHERE restored_at IS NOT NULL AND kept <> 'header' AND id > ? ORDER BY id LIMIT ?",
                row -> row.number("id"),
                id,
                limit);
    }

    /** The ids of a message and of its copies in other mailboxes. */
    public static List<Long> withCopies(ReadTransaction tx, long id) {
        return tx.list(
                "SELECT id FROM messages WHERE hash = (SELECT hash FROM messages WHERE id = ?) ORDER BY id",
                row -> row.number("id"),
                id);
    }

    public static Optional<StoredMessage> find(ReadTransaction tx, long id) {
        return tx.first("SELECT * FROM messages WHERE id = ?", StoredMessage::from, id);
    }

    public static Map<Long, StoredMessage> byId(ReadTransaction tx, List<Long> ids) {
        return tx.mapIn(
                "SELECT * FROM messages WHERE id IN (?)",
                row -> Map.entry(row.number("id"), StoredMessage.from(row)),
                ids);
    }

    /** A message with the bytes of a finished draft. */
    public static Optional<StoredMessage> findSame(ReadTransaction tx, Draft draft) {
        return tx.first("SELECT * FROM messages WHERE hash = ? LIMIT 1", StoredMessage::from, draft.hash());
    }

    /** The id of a mailbox's message that has one of some hashes. */
    public static Optional<Long> withHash(ReadTransaction tx, String mailbox, List<byte[]> hashes) {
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
    public static List<String> mailboxes(ReadTransaction tx) {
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
        long stubId = Bodies.publish(tx, List.of(stub)).getFirst();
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

    public static void remove(Transaction tx, StoredMessage message) {
        byte[] hash = HexFormat.of().parseHex(message.hash());
        tx.list("DELETE FROM messages WHERE id = ? RETURNING body_id", row -> row.number("body_id"), message.id())
                .forEach(body -> Bodies.abandonIfUnused(tx, body, hash));
        Deliveries.remove(tx, message.id());
        tx.update("DELETE FROM message_folders WHERE message_id = ?", message.id());
    }

    /** The id of a message that has a hash, in any mailbox. */
    public static Optional<Long> anyWithHash(ReadTransaction tx, String hash) {
        return tx.first(
                "SELECT id FROM messages WHERE hash = ? LIMIT 1",
                row -> row.number("id"),
                HexFormat.of().parseHex(hash));
    }

    public static void addToFolder(Transaction tx, String folder, List<Long> messageIds) {
        tx.updateEach(
                "INSERT INTO message_folders (folder, message_id) VALUES (?, ?) ON CONFLICT DO NOTHING",
                messageIds,
                id -> Transaction.values(folder, id));
    }

    /** The selected messages with ids after one and up to another, in order. */
    public static List<StoredMessage> page(
            ReadTransaction tx, Selection selection, long afterId, long lastId, int limit) {
        String id = selection.id();
        return tx.list(
                "SELECT m.*" + selection.fromWhere() + id + " > ? AND " + id + " <= ? ORDER BY " + id + " LIMIT ?",
                StoredMessage::from,
                selection.arguments(afterId, lastId, limit));
    }

    public static long count(ReadTransaction tx, Selection selection, long lastId) {
        return tx.number(
                "SELECT count(*) AS n" + selection.fromWhere() + selection.id() + " <= ?", selection.arguments(lastId));
    }

    public static long lastId(ReadTransaction tx) {
        return tx.number("SELECT coalesce(max(id), 0) AS n FROM messages");
    }

    /** Leaves so many ids unused. */
    public static void skipIds(Transaction tx, long count) {
        tx.dialect().skipIds(tx, "messages", count);
        long skipped = Cursors.position(tx, SKIPPED_IDS);
        Cursors.advance(tx, SKIPPED_IDS, skipped, skipped + count);
    }

    /** About how many were stored, the deleted ones included. */
    public static long countEverStored(ReadTransaction tx) {
        long skipped = Cursors.position(tx, SKIPPED_IDS);
        long last = lastId(tx);
        return last > skipped ? last - skipped : last;
    }

    public static Optional<Instant> lastStoredAt(ReadTransaction tx) {
        return tx.first("SELECT stored_at FROM messages ORDER BY id DESC LIMIT 1", row -> row.time("stored_at"));
    }

    public static long countAll(ReadTransaction tx) {
        return tx.number("SELECT count(*) AS n FROM messages");
    }
}
