package io.mailweir.process.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mailweir.core.Json;
import io.mailweir.core.db.Row;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Bundle;
import io.mailweir.core.derive.Round;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.core.search.SearchIndex;
import io.mailweir.process.Address;
import io.mailweir.process.conversation.Link;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The messages' facts and flags as one round sees them: the store, with the round's own changes on top. */
final class FactTable implements Round.Overlay {
    static final String FLAG_COLUMNS =
            "g.seen, g.answered, g.flagged, g.deleted, g.draft, g.shelf, g.banned, g.corrected_kind";
    static final String COLUMNS = "m.*, f.bundle, f.announced, f.revision, " + FLAG_COLUMNS;
    /** For all that needs neither a report's recipients nor an extension's value. What is read so must not be stored again. */
    static final String BRIEF_COLUMNS = COLUMNS.replace("f.bundle", "coalesce(f.brief, f.bundle) AS bundle");

    private static final int LONG_BUNDLE_CHARS = 8 << 10;

    static final String TABLES = " FROM messages m LEFT JOIN message_facts f ON f.message_id = m.id"
            + " LEFT JOIN message_flags g ON g.message_id = m.id ";

    private final Transaction snapshot;
    private final Map<Long, MessageState> known = new HashMap<>();
    private final SortedMap<Long, MessageState> changed = new TreeMap<>();
    private final Map<Long, Flags> flagged = new HashMap<>();

    private final Set<Long> toIndex = new HashSet<>();

    private FactTable(Transaction snapshot) {
        this.snapshot = snapshot;
    }

    static FactTable of(Round round) {
        return round.overlay(FactTable.class, () -> new FactTable(round.snapshot()));
    }

    MessageState get(long id) {
        return known.computeIfAbsent(id, _ -> find(snapshot, id));
    }

    /** Takes what was read from the store at this round's revision, and so saves reading it again. */
    void remember(MessageState stored) {
        known.putIfAbsent(stored.message().id(), stored);
    }

    void put(MessageState state) {
        long id = state.message().id();
        if (!get(id).flags().equals(state.flags())) {
            flagged.put(id, state.flags());
        }
        known.put(id, state);
        if (state.facts() != null) {
            changed.put(id, state);
        }
    }

    void index(long id) {
        toIndex.add(id);
    }

    static void remove(Transaction tx, long id) {
        tx.update("DELETE FROM message_facts WHERE message_id = ?", id);
        tx.update("DELETE FROM message_flags WHERE message_id = ?", id);
    }

    /** The facts of the first mail in a mailbox that has a Message-ID. */
    Bundle bundleOf(String mailbox, String messageId) {
        List<Long> stored = snapshot.list(
                "SELECT message_id FROM message_facts WHERE link = ? ORDER BY message_id LIMIT ?",
                row -> row.number("message_id"),
                Link.of(mailbox, messageId),
                changed.size() + 1);
        return Stream.concat(stored.stream(), changed.keySet().stream())
                .sorted()
                .map(this::get)
                .filter(state -> state.message().mailbox().equals(mailbox) && messageId.equals(state.messageId()))
                .findFirst()
                .map(MessageState::bundle)
                .orElse(Bundle.EMPTY);
    }

    @Override
    public void write(Transaction tx) {
        SearchIndex.request(tx, toIndex);
        flagged.forEach((id, flags) -> flags.save(tx, id));
        tx.updateEach("""
                INSERT INTO message_facts (message_id, kind, audience, sender, link, announced, revision, bundle, brief)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (message_id) DO UPDATE SET
                    kind = excluded.kind, audience = excluded.audience, sender = excluded.sender, link = excluded.link,
                    announced = excluded.announced, revision = excluded.revision, bundle = excluded.bundle, brief = excluded.brief
                """, changed.values(), FactTable::row);
    }

    private static @Nullable Object[] row(MessageState state) {
        MailFacts facts = requireNonNull(state.facts());
        Address sender = Address.of(requireNonNullElse(facts.heading().from(), ""));
        String messageId = state.messageId();
        String bundle = Json.write(facts.bundle());
        return Transaction.values(
                state.message().id(),
                facts.verdict().kind(),
                facts.audience(),
                sender.isValid() ? sender.text() : null,
                messageId == null ? null : Link.of(state.message().mailbox(), messageId),
                state.announced(),
                state.revision(),
                bundle,
                bundle.length() < LONG_BUNDLE_CHARS ? null : Json.write(facts.brief()));
    }

    static MessageState find(Transaction tx, long id) {
        return tx.first("SELECT " + COLUMNS + TABLES + "WHERE m.id = ?", FactTable::state, id)
                .orElseThrow();
    }

    /** In the order of their ids. */
    static List<MessageState> findAll(Transaction tx, List<Long> ids) {
        return tx.listIn("SELECT " + COLUMNS + TABLES + "WHERE m.id IN (?) ORDER BY m.id", FactTable::state, ids);
    }

    /** The same with {@link #BRIEF_COLUMNS}. */
    static List<MessageState> findBrief(Transaction tx, List<Long> ids) {
        return tx.listIn("SELECT " + BRIEF_COLUMNS + TABLES + "WHERE m.id IN (?) ORDER BY m.id", FactTable::state, ids);
    }

    static List<Long> processed(Transaction tx, List<Long> ids) {
        return tx.listIn(
                "SELECT message_id FROM message_facts WHERE message_id IN (?)", row -> row.number("message_id"), ids);
    }

    /** A sender's processed mail before an id, newest first. */
    static List<StoredMessage> latestFrom(Transaction tx, Address sender, long beforeId, int limit) {
        return tx.list("""
                SELECT m.* FROM message_facts f JOIN messages m ON m.id = f.message_id
                WHERE f.sender = ? AND f.message_id < ? ORDER BY f.message_id DESC LIMIT ?
                """, StoredMessage::from, sender.text(), beforeId, limit);
    }

    static void raiseRevisions(Transaction tx, long by) {
        tx.update("UPDATE message_facts SET revision = revision + ?", by);
    }

    static List<Long> idsAfter(Transaction tx, long id, int limit) {
        return tx.list(
                "SELECT message_id FROM message_facts WHERE message_id > ? ORDER BY message_id LIMIT ?",
                row -> row.number("message_id"),
                id,
                limit);
    }

    static MessageState state(Row row) throws SQLException {
        String bundle = row.textOrNull("bundle");
        return new MessageState(
                StoredMessage.from(row),
                Flags.from(row),
                bundle == null ? null : MailFacts.of(Json.read(bundle, Bundle.class)),
                row.flag("announced"),
                row.number("revision"));
    }
}
