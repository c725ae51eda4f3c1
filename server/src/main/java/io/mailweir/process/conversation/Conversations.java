package io.mailweir.process.conversation;

import io.mailweir.core.Json;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Table;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers questions about conversations. */
public final class Conversations {
    public static final List<Table> TABLES = List.of(
            new Table(
                    "conversations",
                    Table.Export.LEFT_OUT,
                    Table.Retention.KEPT,
                    new Table.ByOwner("a conversation is added up anew from the mail that is left")),
            Table.derivedFromMail("conversation_members"),
            Table.impersonal("conversation_aliases", Table.Retention.KEPT),
            Table.impersonal("conversation_links", Table.Retention.KEPT));

    /** For a query with {@code messages m}: joins each mail's conversation, whose id is then {@code c.public_id}. */
    public static final String JOIN = """
             LEFT JOIN conversation_members cm ON cm.message_id = m.id
             LEFT JOIN conversation_aliases ca ON ca.label = cm.label
             LEFT JOIN conversations c ON c.label = coalesce(ca.root, cm.label)
            """;

    /** The labels of the conversation whose id, or former id, is the one parameter. */
    private static final String LABELS = """
            WITH r AS (SELECT coalesce(a.root, asked.label) AS root FROM (SELECT CAST(? AS BIGINT) AS label) asked
                       LEFT JOIN conversation_aliases a ON a.label = asked.label)
            SELECT root FROM r UNION ALL SELECT label FROM conversation_aliases WHERE root IN (SELECT root FROM r)""";

    /** The ids of that conversation's mail. */
    public static final String MEMBERS = "SELECT message_id FROM conversation_members WHERE label IN (" + LABELS + ")";

    /** A place in the list, which has the latest conversation first. */
    public record Cursor(Instant lastAt, long id) {
        public static final Cursor START = new Cursor(Instant.parse("9999-01-01T00:00:00Z"), 0);
    }

    private Conversations() {}

    /** Finds it also by an id that it had before a merge. */
    public static Optional<ConversationView> find(ReadTransaction tx, long id) {
        return summary(tx, root(tx, id)).map(ConversationView::of);
    }

    public static List<ConversationView> list(
            ReadTransaction tx, @Nullable String mailbox, @Nullable Boolean personal, Cursor before, int limit) {
        return tx.list(
                "SELECT summary FROM conversations WHERE (last_at, public_id) < (?, ?)"
                        + (mailbox == null ? "" : " AND mailbox = ?")
                        + (personal == null ? "" : " AND personal = ?")
                        + " ORDER BY last_at DESC, public_id DESC LIMIT " + limit,
                row -> ConversationView.of(Json.read(row.text("summary"), Summary.class)),
                Stream.of(before.lastAt(), before.id(), mailbox, personal)
                        .filter(Objects::nonNull)
                        .toArray());
    }

    private static long root(ReadTransaction tx, long label) {
        return tx.first("SELECT root FROM conversation_aliases WHERE label = ?", row -> row.number("root"), label)
                .orElse(label);
    }

    private static Optional<Summary> summary(ReadTransaction tx, long root) {
        return tx.first(
                "SELECT summary FROM conversations WHERE label = ?",
                row -> Json.read(row.text("summary"), Summary.class),
                root);
    }

    static List<Long> labels(ReadTransaction tx, long label) {
        return tx.list(LABELS, row -> row.number("root"), label);
    }
}
