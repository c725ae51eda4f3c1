package io.mailweir.process.view;

import io.mailweir.core.db.FullText;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Row;
import io.mailweir.core.search.Search;
import io.mailweir.process.conversation.Conversations;
import io.mailweir.process.facts.FactTable;
import io.mailweir.process.facts.MessageState;
import io.mailweir.process.tally.Tallies;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds messages together with their conversations. */
final class MessageList {
    /** @param conversation null until the message has been processed */
    record Listed(MessageState state, @Nullable Long conversation) {}

    private static final String SELECT = "SELECT " + FactTable.COLUMNS + ", c.public_id";
    private static final String SELECT_BRIEF = "SELECT " + FactTable.BRIEF_COLUMNS + ", c.public_id";
    private static final String TABLES = FactTable.FROM + Conversations.JOIN + "WHERE ";

    /** On SQLite, CROSS JOIN keeps the index as the outer loop. */
    private static final String SEARCHED_TABLES =
            TABLES.replace(" FROM ", " FROM search CROSS JOIN ") + "m.id = search.rowid AND ";

    private MessageList() {}

    static Optional<Listed> find(ReadTransaction tx, long id) {
        return tx.first(SELECT + TABLES + "m.id = ?", MessageList::listed, id);
    }

    static List<Listed> findBrief(ReadTransaction tx, List<Long> ids) {
        return tx.listIn(SELECT_BRIEF + TABLES + "m.id IN (?)", MessageList::listed, ids);
    }

    /** Newest first. The order is by the id of whichever table has the index for the filter. */
    static List<Listed> page(ReadTransaction tx, MessageFilter filter, long beforeId, int limit) {
        Search search = filter.search();
        if (search.hopeless()) {
            return List.of();
        }
        Map<String, @Nullable Object> conditions = new LinkedHashMap<>();
        conditions.put("f.kind = ?", filter.kind());
        conditions.put("? = f.kind", search.kind());
        conditions.put("f.audience = ?", filter.audience());
        conditions.put(
                "f.sender = ?", filter.sender() == null ? null : filter.sender().text());
        boolean byFacts = conditions.values().stream().anyMatch(Objects::nonNull);
        boolean byWords = !search.phrases().isEmpty();
        String id = byWords ? "search.rowid" : byFacts && filter.conversation() == null ? "f.message_id" : "m.id";

        FullText index = tx.dialect().fullText();
        conditions.put(
                index.condition(),
                byWords
                        ? index.query(Stream.concat(
                                        search.phrases().stream(),
                                        Stream.of(filter.kind(), search.kind())
                                                .filter(Objects::nonNull)
                                                .map(Search::phrase))
                                .toList())
                        : null);
        conditions.put("m.mailbox = ?", filter.mailbox());
        conditions.put("m.id IN (" + Conversations.MEMBERS + ")", filter.conversation());
        conditions.put("m.received_at >= ?", search.after());
        conditions.put("m.received_at < ?", search.before());
        // The daily counts know between which ids a period's mail lies, which saves reading all the rest.
        Tallies.Span span = search.after() == null && search.before() == null
                ? Tallies.Span.ALL
                : Tallies.span(tx, Tallies.Series.KIND, search.after(), search.before());
        conditions.put(id + " >= ?", span.firstId());
        conditions.put(id + " <= ?", Math.min(beforeId - 1, span.lastId()));
        conditions.values().removeIf(Objects::isNull);
        return tx.list(
                SELECT_BRIEF + (byWords ? SEARCHED_TABLES : TABLES) + String.join(" AND ", conditions.keySet())
                        + " ORDER BY " + id + " DESC LIMIT " + limit,
                MessageList::listed,
                conditions.values().toArray());
    }

    private static Listed listed(Row row) throws SQLException {
        return new Listed(FactTable.state(row), row.numberOrNull("public_id"));
    }
}
