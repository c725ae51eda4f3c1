package io.mailweir.process.returnpath;

import io.mailweir.core.Secrets;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Transaction;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The keys that sign tags. They are in the store, so that every node has them. The newest signs, and all verify. */
public final class SigningKeys {
    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    record Key(byte[] secret, @Nullable Instant revokedAt) {
        boolean hasSigned(Tag tag) {
            return tag.isSignedBy(secret);
        }

        boolean wasValidAt(Instant time) {
            return revokedAt == null || revokedAt.isAfter(time);
        }
    }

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

    static Optional<byte[]> newest(ReadTransaction tx) {
        return tx.first(
                "SELECT secret FROM signing_keys WHERE revoked_at IS NULL ORDER BY id DESC LIMIT 1",
                row -> row.bytes("secret"));
    }

    /** Newest first, the revoked ones included. */
    static List<Key> all(ReadTransaction tx) {
        return tx.list(
                "SELECT * FROM signing_keys ORDER BY id DESC",
                row -> new Key(row.bytes("secret"), row.timeOrNull("revoked_at")));
    }
}
