package io.mailweir.core.search;

import io.mailweir.core.db.FullText;
import io.mailweir.core.db.Transaction;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** The index, and the list of the mail that waits to be put into it. */
public final class SearchIndex {
    /** A mail that waits. Its ticket changes when it is asked for again, so words that were read before are not written. */
    public record Pending(long id, long ticket) {}

    /** The last word of a list of addresses that is too long for the index. Whoever must miss nobody reads such mail. */
    public static final String CUT_OFF = "mailweircutoff";

    private SearchIndex() {}

    public static void request(Transaction tx, Collection<Long> ids) {
        long ticket = ThreadLocalRandom.current().nextLong();
        tx.updateEach(
                "INSERT INTO search_pending (message_id, ticket) VALUES (?, ?) ON CONFLICT (message_id) DO UPDATE SET ticket = excluded.ticket",
                ids,
                id -> Transaction.values(id, ticket));
    }

    /** Asks for the mail whose ids a query gives. */
    public static void requestAll(Transaction tx, String query) {
        tx.update("INSERT INTO search_pending SELECT message_id, 0 FROM (" + query
                + ") AS ids WHERE TRUE ON CONFLICT DO NOTHING");
    }

    /** Newest first, so that new mail does not wait for an import or a rebuild. */
    public static List<Pending> pending(Transaction tx, long beforeId, int limit) {
        return tx.list(
                "SELECT * FROM search_pending WHERE message_id < ? ORDER BY message_id DESC LIMIT ?",
                row -> new Pending(row.number("message_id"), row.number("ticket")),
                beforeId,
                limit);
    }

    public static long countPending(Transaction tx) {
        return tx.number("SELECT count(*) AS n FROM search_pending");
    }

    public static void put(Transaction tx, Pending mail, Map<FullText.Field, List<String>> words) {
        if (tx.update("DELETE FROM search_pending WHERE message_id = ? AND ticket = ?", mail.id(), mail.ticket())
                == 1) {
            // Even a DELETE that finds nothing makes FTS5 write out what it has gathered.
            if (tx.exists("SELECT 1 FROM search WHERE rowid = ?", mail.id())) {
                tx.update("DELETE FROM search WHERE rowid = ?", mail.id());
            }
            if (!words.isEmpty()) {
                tx.dialect().fullText().add(tx, mail.id(), words);
            }
        }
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
