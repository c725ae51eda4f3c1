package io.mailweir.process.pipeline;

import io.mailweir.core.db.Row;
import io.mailweir.core.db.Transaction;
import io.mailweir.process.conversation.Conversations;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds messages together with their conversations. */
final class MessageList {
    /** @param conversation null until the message has been processed */
    record Listed(MessageState state, @Nullable Long conversation) {}

    private static final String SELECT =
            "SELECT " + FactTable.COLUMNS + ", c.public_id" + FactTable.TABLES + Conversations.JOIN + "WHERE ";

    private MessageList() {}

    static Optional<Listed> find(Transaction tx, long id) {
        return tx.first(SELECT + "m.id = ?", MessageList::listed, id);
    }

    /** Newest first. The order is by the id of whichever table has the index for the filter. */
    static List<Listed> page(Transaction tx, MessageFilter filter, long beforeId, int limit) {
        Map<String, @Nullable Object> conditions = new LinkedHashMap<>();
        conditions.put("f.kind = ?", filter.kind());
        conditions.put("f.audience = ?", filter.audience());
        conditions.put(
                "f.sender = ?", filter.sender() == null ? null : filter.sender().text());
        boolean byFacts = conditions.values().stream().anyMatch(Objects::nonNull);
        String id = byFacts && filter.conversation() == null ? "f.message_id" : "m.id";
        conditions.put("m.mailbox = ?", filter.mailbox());
        conditions.put("m.id IN (" + Conversations.MEMBERS + ")", filter.conversation());
        conditions.put(id + " < ?", beforeId);
        conditions.values().removeIf(Objects::isNull);
        return tx.list(
                SELECT + String.join(" AND ", conditions.keySet()) + " ORDER BY " + id + " DESC LIMIT " + limit,
                MessageList::listed,
                conditions.values().toArray());
    }

    private static Listed listed(Row row) throws SQLException {
        return new Listed(FactTable.state(row), row.numberOrNull("public_id"));
    }
}
