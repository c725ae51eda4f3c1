package io.mailweir.process.participant;

import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Table;
import io.mailweir.core.db.Transaction;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The table of each indexed mail's participants. */
public final class Participants {
    public static final List<Table> TABLES = List.of(Table.derivedFromMail("participants"));

    private Participants() {}

    /** Puts the participants of some mails, by their ids, in the place of those that they had. */
    public static void replace(Transaction tx, Map<Long, Set<Participant>> byMail) {
        remove(tx, byMail.keySet());
        tx.updateEach(
                "INSERT INTO participants (message_id, address, role) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                byMail.entrySet().stream()
                        .flatMap(mail -> mail.getValue().stream().map(each -> Map.entry(mail.getKey(), each)))
                        .toList(),
                row -> Transaction.values(
                        row.getKey(),
                        row.getValue().address().text(),
                        row.getValue().role()));
    }

    public static void remove(Transaction tx, Collection<Long> messageIds) {
        tx.updateIn("DELETE FROM participants WHERE message_id IN (?)", messageIds);
    }

    /** A page of the ids of the mail in which someone has a part, newest first. */
    public static List<Long> mailOf(ReadTransaction tx, Participant participant, long beforeId, int limit) {
        return tx.list(
                "SELECT message_id FROM participants WHERE address = ? AND role = ? AND message_id < ? ORDER BY message_id DESC LIMIT ?",
                row -> row.number("message_id"),
                participant.address().text(),
                participant.role(),
                beforeId,
                limit);
    }
}
