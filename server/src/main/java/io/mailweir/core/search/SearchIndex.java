package io.mailweir.core.search;

import io.mailweir.core.db.FullText;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.mailstore.FailedMail;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** The index, and the list of the mail that waits to be put into it. */
public final class SearchIndex {
    /** A mail that waits. Its ticket changes when it is asked for again, so words that were read before are not written. */
    public record Pending(long id, long ticket) {}

    private SearchIndex() {}

    public static void request(Transaction tx, Collection<Long> ids) {
        long ticket = ThreadLocalRandom.current().nextLong();
        tx.updateEach(
                "INSERT INTO search_pending (message_id, ticket) VALUES (?, ?) ON CONFLICT (message_id) DO UPDATE SET ticket = excluded.ticket, error = NULL",
                ids,
                id -> Transaction.values(id, ticket));
    }

    /** Asks for the mail whose ids a query gives. */
    public static void requestAll(Transaction tx, String query) {
        tx.update("INSERT INTO search_pending (message_id, ticket) SELECT message_id, 0 FROM (" + query
                + ") AS ids WHERE TRUE ON CONFLICT DO NOTHING");
    }

    /** Newest first, so that new mail does not wait for an import or a rebuild. */
    public static List<Pending> pending(Transaction tx, int limit) {
        return tx.list(
                "SELECT * FROM search_pending WHERE error IS NULL ORDER BY message_id DESC LIMIT ?",
                row -> new Pending(row.number("message_id"), row.number("ticket")),
                limit);
    }

    /** The ids of the mail that waits or has failed, newest first. */
    public static List<Long> unindexed(Transaction tx, long beforeId, int limit) {
        return tx.list(
                "SELECT message_id FROM search_pending WHERE message_id < ? ORDER BY message_id DESC LIMIT ?",
                row -> row.number("message_id"),
                beforeId,
                limit);
    }

    public static long countPending(Transaction tx) {
        return tx.number("SELECT count(*) AS n FROM search_pending WHERE error IS NULL");
    }

    /** It is not tried again until it is asked for again. */
    public static int fail(Transaction tx, Pending mail, String error) {
        return tx.update(
                "UPDATE search_pending SET error = ? WHERE message_id = ? AND ticket = ?",
                error,
                mail.id(),
                mail.ticket());
    }

    public static Optional<FailedMail> failures(Transaction tx) {
        return FailedMail.in(tx, "search_pending");
    }

    /** Returns false when the mail was deleted or asked for again meanwhile. */
    public static boolean put(Transaction tx, Pending mail, Map<FullText.Field, List<String>> words) {
        if (tx.update("DELETE FROM search_pending WHERE message_id = ? AND ticket = ?", mail.id(), mail.ticket())
                == 0) {
            return false;
        }
        // Even a DELETE that finds nothing makes FTS5 write out what it has gathered.
        if (tx.exists("SELECT 1 FROM search WHERE rowid = ?", mail.id())) {
            tx.update("DELETE FROM search WHERE rowid = ?", mail.id());
        }
        if (!words.isEmpty()) {
            tx.dialect().fullText().add(tx, mail.id(), words);
        }
        return true;
    }

    public static void forget(Transaction tx, long id) {
        tx.update("DELETE FROM search_pending WHERE message_id = ?", id);
        tx.update("DELETE FROM search WHERE rowid = ?", id);
    }

    /** The mail that has a phrase, newest first. */
    public static List<Long> find(Transaction tx, FullText.Phrase phrase, long beforeId, int limit) {
        FullText index = tx.dialect().fullText();
        return phrase.words().isEmpty()
                ? List.of()
                : tx.list(
                        "SELECT rowid AS id FROM search WHERE " + index.condition()
                                + " AND rowid < ? ORDER BY rowid DESC LIMIT ?",
                        row -> row.number("id"),
                        index.query(List.of(phrase)),
                        beforeId,
                        limit);
    }
}
