package io.mailweir.core.mailstore;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Term;
import io.mailweir.core.Level;
import io.mailweir.core.db.Row;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HexFormat;

/**
 * One mail in one mailbox.
 *
 * @param hash the SHA-256 of its bytes as they came, in hex
 * @param crlfSize its size once every line ends in CRLF
 * @param storedAt later than {@code receivedAt} for mail that was fetched or imported
 * @param fromFile whether it came by a way that {@link WayIn#bringsFiles}
 */
public record StoredMessage(
        long id,
        String mailbox,
        String hash,
        long size,
        long crlfSize,
        Instant receivedAt,
        Instant storedAt,
        boolean fromFile,
        Priority priority,
        Body body) {
    /** How much of a mail retention has left, from most to least. */
    public enum Kept implements Term {
        WHOLE,
        TEXT,
        HEADER
    }

    /**
     * Its bytes: the raw mail while that is kept whole, and afterwards a stub.
     *
     * @param keptSince when the mail was stored, or came again after retention had removed its bytes
     */
    public record Body(long id, long size, Kept kept, Instant keptSince) {}

    /** Reads the columns of {@code messages}. */
    public static StoredMessage from(Row row) throws SQLException {
        return new StoredMessage(
                row.number("id"),
                row.text("mailbox"),
                HexFormat.of().formatHex(row.bytes("hash")),
                row.number("size"),
                row.number("crlf_size"),
                row.time("received_at"),
                row.time("stored_at"),
                row.flag("from_file"),
                new Priority(row.term("level", Level.class), row.integer("priority"), row.time("rank")),
                new Body(
                        row.number("body_id"),
                        row.number("body_size"),
                        row.term("kept", Kept.class),
                        requireNonNullElse(row.timeOrNull("restored_at"), row.time("stored_at"))));
    }

    public boolean isWhole() {
        return body.kept() == Kept.WHOLE;
    }
}
