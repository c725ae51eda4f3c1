package io.mailweir.process.pipeline;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Kind;
import io.mailweir.core.Json;
import io.mailweir.core.db.Row;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Round;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.Address;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The SQL of the messages' facts, and one round's additions to them. */
final class FactTable implements Round.Overlay {
    /** A message, with its facts once it has been processed. */
    record Listed(StoredMessage message, @Nullable MailFacts facts) {}

    /** A bundle that is ready to be written. */
    record Entry(long messageId, Kind kind, @Nullable String sender, String bundle) {
        static Entry of(long messageId, MailFacts facts) {
            Address sender = Address.of(requireNonNullElse(facts.from(), ""));
            return new Entry(messageId, facts.kind(), sender.isValid() ? sender.text() : null, Json.write(facts));
        }
    }

    private static final String JOINED =
            "SELECT m.*, f.bundle FROM messages m LEFT JOIN message_facts f ON f.message_id = m.id ";

    private final Map<Long, Entry> added = new LinkedHashMap<>();

    /** Returns whether these are the message's first facts. */
    boolean add(Transaction snapshot, Entry entry) {
        return !snapshot.exists("SELECT 1 FROM message_facts WHERE message_id = ?", entry.messageId())
                && added.putIfAbsent(entry.messageId(), entry) == null;
    }

    @Override
    public void write(Transaction tx) {
        tx.updateEach(
                "INSERT INTO message_facts (message_id, kind, sender, bundle) VALUES (?, ?, ?, ?)",
                added.values(),
                entry -> Transaction.values(entry.messageId(), entry.kind(), entry.sender(), entry.bundle()));
    }

    static Optional<Listed> find(Transaction tx, long id) {
        return tx.first(JOINED + "WHERE m.id = ?", FactTable::listed, id);
    }

    /** Newest first. The order is by the id of whichever table has the index for the filter. */
    static List<Listed> list(Transaction tx, MessageFilter filter, long beforeId, int limit) {
        Map<String, Object> conditions = new LinkedHashMap<>();
        if (filter.mailbox() != null) {
            conditions.put("m.mailbox = ?", filter.mailbox());
        }
        if (filter.kind() != null) {
            conditions.put("f.kind = ?", filter.kind());
        }
        if (filter.sender() != null) {
            conditions.put("f.sender = ?", filter.sender().text());
        }
        String id = filter.kind() == null && filter.sender() == null ? "m.id" : "f.message_id";
        conditions.put(id + " < ?", beforeId);
        return tx.list(
                JOINED + "WHERE " + String.join(" AND ", conditions.keySet()) + " ORDER BY " + id + " DESC LIMIT "
                        + limit,
                FactTable::listed,
                conditions.values().toArray());
    }

    private static Listed listed(Row row) throws SQLException {
        String bundle = row.textOrNull("bundle");
        return new Listed(StoredMessage.from(row), bundle == null ? null : Json.read(bundle, MailFacts.class));
    }
}
