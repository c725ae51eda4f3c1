package io.mailweir.process.conversation;

import io.mailweir.core.Json;
import io.mailweir.core.db.Transaction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The conversations in the store, with unwritten changes on top. */
final class Graph {
    private final Transaction store;
    private final Map<Long, Long> links = new HashMap<>();
    private final Map<Long, Long> newLinks = new TreeMap<>();
    private final Map<Long, Long> newMembers = new LinkedHashMap<>();
    private final Map<Long, Long> newAliases = new HashMap<>();
    private final Map<Long, Summary> changed = new HashMap<>();

    Graph(Transaction store) {
        this.store = store;
    }

    /** Adds a mail, and returns the ids of the conversations that it has joined, oldest first. */
    List<Long> add(Member mail) {
        Map<Long, Summary> joined = new HashMap<>();
        List<Long> unknown = new ArrayList<>();
        for (long link : mail.links()) {
            label(link)
                    .map(this::root)
                    .ifPresentOrElse(root -> joined.computeIfAbsent(root, this::summary), () -> unknown.add(link));
        }
        long root = joined.entrySet().stream()
                .max(Comparator.comparingInt(each -> each.getValue().labels()))
                .map(Map.Entry::getKey)
                .orElse(mail.id());
        changed.put(
                root,
                joined.values().stream()
                        .reduce(Summary::merged)
                        .map(sum -> sum.with(mail))
                        .orElseGet(() -> Summary.of(mail)));
        joined.keySet().forEach(other -> {
            if (other != root) {
                alias(other, root);
            }
        });
        unknown.forEach(link -> newLinks.put(link, root));
        newMembers.put(mail.id(), root);
        return joined.values().stream().map(Summary::id).sorted().toList();
    }

    void recount(Member before, Member after) {
        long root = rootOfMail(after.id());
        changed.put(root, summary(root).recounted(before, after));
    }

    /** Keeps a label that is no longer needed as a name for the conversation of a mail. */
    void keepLabel(long label, long mail) {
        long root = rootOfMail(mail);
        if (root(label) != root) {
            alias(label, root);
        }
    }

    Summary ofMail(long id) {
        return summary(rootOfMail(id));
    }

    private void alias(long label, long root) {
        changed.remove(label);
        newAliases.put(label, root);
    }

    private Optional<Long> label(long link) {
        return Optional.ofNullable(newLinks.getOrDefault(link, links.get(link))).or(() -> {
            Optional<Long> stored = store.first(
                    "SELECT label FROM conversation_links WHERE link = ?", row -> row.number("label"), link);
            stored.ifPresent(label -> links.put(link, label));
            return stored;
        });
    }

    private long rootOfMail(long id) {
        Long label = newMembers.get(id);
        return root(
                label != null
                        ? label
                        : store.number("SELECT label AS n FROM conversation_members WHERE message_id = ?", id));
    }

    private long root(long label) {
        return latest(
                changed.containsKey(label) || newAliases.containsKey(label) ? label : Conversations.root(store, label));
    }

    private long latest(long root) {
        Long next = newAliases.get(root);
        return next == null ? root : latest(next);
    }

    private Summary summary(long root) {
        Summary summary = changed.get(root);
        return summary != null ? summary : Conversations.summary(store, root).orElseThrow();
    }

    void write(Transaction tx) {
        tx.updateEach("INSERT INTO conversation_links (link, label) VALUES (?, ?)", newLinks.entrySet(), Graph::pair);
        tx.updateEach(
                "INSERT INTO conversation_members (message_id, label) VALUES (?, ?)",
                newMembers.entrySet(),
                Graph::pair);
        Set<Long> merged = newAliases.keySet();
        tx.updateEach("DELETE FROM conversations WHERE label = ?", merged, label -> Transaction.values(label));
        tx.updateEach(
                "UPDATE conversation_aliases SET root = ? WHERE root = ?",
                merged,
                label -> Transaction.values(latest(label), label));
        tx.updateEach(
                "INSERT INTO conversation_aliases (root, label) VALUES (?, ?)",
                merged,
                label -> Transaction.values(latest(label), label));
        tx.updateEach("""
                INSERT INTO conversations (label, public_id, mailbox, last_at, personal, summary) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (label) DO UPDATE SET public_id = excluded.public_id, last_at = excluded.last_at,
                    personal = excluded.personal, summary = excluded.summary
                """, changed.entrySet(), each -> {
            Summary summary = each.getValue();
            return Transaction.values(
                    each.getKey(),
                    summary.id(),
                    summary.mailbox(),
                    summary.lastAt(),
                    summary.personal() > 0,
                    Json.write(summary));
        });
    }

    private static @Nullable Object[] pair(Map.Entry<Long, Long> entry) {
        return Transaction.values(entry.getKey(), entry.getValue());
    }
}
