package io.mailweir.core.mailstore;

import io.mailweir.core.db.Row;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HexFormat;

/**
 * One mail in one mailbox.
 *
 * @param hash the SHA-256 of its bytes, in hex
 */
public record StoredMessage(long id, String mailbox, String hash, long size, Instant receivedAt, long bodyId) {
    /** Reads the columns of {@code messages}. */
    public static StoredMessage from(Row row) throws SQLException {
        return new StoredMessage(
                row.number("id"),
                row.text("mailbox"),
                HexFormat.of().formatHex(row.bytes("hash")),
                row.number("size"),
                row.time("received_at"),
                row.number("body_id"));
    }
}
