package io.mailweir.intake.source;

import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Transaction;
import java.util.List;
import java.util.Set;

/** Which of the fetched mail a subscriber or handler has taken. */
public final class TakenMail {
    private TakenMail() {}

    /** Runs in the transaction that ends the call. It does nothing for mail that came by another way. */
    public static void note(Transaction tx, long messageId) {
        tx.update("UPDATE source_items SET taken = TRUE WHERE message_id = ?", messageId);
    }

    static Set<Long> among(ReadTransaction tx, List<Long> messageIds) {
        return Set.copyOf(tx.listIn(
                "SELECT message_id FROM source_items WHERE taken AND message_id IN (?)",
                row -> row.number("message_id"),
                messageIds));
    }
}
