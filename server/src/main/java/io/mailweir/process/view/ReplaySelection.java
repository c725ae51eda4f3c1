package io.mailweir.process.view;

import io.mailweir.api.Kind;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.process.facts.FactTable;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored mail that a subscriber is to be told of: all that is processed and not banned, unless a field narrows it.
 *
 * @param mailboxes empty for every mailbox
 * @param kind null for every kind
 * @param since the earliest time of receipt
 * @param until the time of receipt from which on mail is left out
 */
public record ReplaySelection(
        List<String> mailboxes,
        @Nullable Kind kind,
        @Nullable Instant since,
        @Nullable Instant until) {
    /** The ids after one and up to another, oldest first. */
    public List<Long> page(ReadTransaction tx, long afterId, long lastId, int limit) {
        return select(tx, "m.id", afterId, lastId, " ORDER BY m.id LIMIT " + limit);
    }

    public long count(ReadTransaction tx, long lastId) {
        return select(tx, "count(*)", 0, lastId, "").getFirst();
    }

    private List<Long> select(ReadTransaction tx, String column, long afterId, long lastId, String rest) {
        Map<String, @Nullable Object> conditions = new LinkedHashMap<>();
        conditions.put("m.id > ?", afterId);
        conditions.put("m.id <= ?", lastId);
        conditions.put("f.kind = ?", kind);
        conditions.put("m.received_at >= ?", since);
        conditions.put("m.received_at < ?", until);
        conditions.values().removeIf(Objects::isNull);
        return tx.list(
                "SELECT " + column + " AS n" + FactTable.FROM
                        + "WHERE f.kind IS NOT NULL AND g.banned IS NOT TRUE AND "
                        + String.join(" AND ", conditions.keySet())
                        + (mailboxes.isEmpty() ? "" : " AND m.mailbox IN (?" + ", ?".repeat(mailboxes.size() - 1) + ")")
                        + rest,
                row -> row.number("n"),
                Stream.concat(conditions.values().stream(), mailboxes.stream()).toArray());
    }
}
