package io.mailweir.process.participant;

import io.mailweir.core.db.Transaction;
import java.util.Collection;
import java.util.List;

/** The table of each indexed mail's participants. */
public final class Participants {
    private Participants() {}

    public static void replace(Transaction tx, long messageId, Collection<Participant> participants) {
        remove(tx, messageId);
        tx.updateEach(
                "INSERT INTO participants (message_id, address, role) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                participants,
                each -> Transaction.values(messageId, each.address().text(), each.role()));
    }

    public static void remove(Transaction tx, long messageId) {
        tx.update("DELETE FROM participants WHERE message_id = ?", messageId);
    }

    /** A page of the ids of the mail in which someone has a part, newest first. */
    public static List<Long> mailOf(Transaction tx, Participant participant, long beforeId, int limit) {
        return tx.list(
                "SELECT message_id FROM participants WHERE address = ? AND role = ? AND message_id < ? ORDER BY message_id DESC LIMIT ?",
                row -> row.number("message_id"),
                participant.address().text(),
                participant.role(),
                beforeId,
                limit);
    }
}
