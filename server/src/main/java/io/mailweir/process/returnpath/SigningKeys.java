package io.mailweir.process.returnpath;

import io.mailweir.core.Secrets;
import io.mailweir.core.db.Transaction;
import java.time.Instant;
import java.util.Optional;

/** The keys that sign tags. They are in the store, so that every node has them. The newest signs, and all verify. */
public final class SigningKeys {
    private static final int KEY_BYTES = 32;

    private SigningKeys() {}

    /**
     * Adds a key, and returns its number.
     *
     * @param revoke whether what the older ones have signed stops counting, in mail that is received from now on
     */
    public static long rotate(Transaction tx, boolean revoke, Instant now) {
        if (revoke) {
            tx.update("UPDATE signing_keys SET revoked_at = ? WHERE revoked_at IS NULL", now);
        }
        return tx.number(
                "INSERT INTO signing_keys (secret, created_at) VALUES (?, ?) RETURNING id AS n",
                Secrets.random(KEY_BYTES),
                now);
    }

    static Optional<byte[]> newest(Transaction tx) {
        return tx.first(
                "SELECT secret FROM signing_keys WHERE revoked_at IS NULL ORDER BY id DESC LIMIT 1",
                row -> row.bytes("secret"));
    }

    static boolean verify(Transaction tx, Tag tag, Instant receivedAt) {
        return tx
                .list(
                        "SELECT secret FROM signing_keys WHERE revoked_at IS NULL OR revoked_at > ? ORDER BY id DESC",
                        row -> row.bytes("secret"),
                        receivedAt)
                .stream()
                .anyMatch(tag::isSignedBy);
    }
}
