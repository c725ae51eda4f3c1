package io.mailweir.process.conversation;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.mailweir.core.Json;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Round;
import io.mailweir.core.events.NewEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** Keeps conversations right within a round. */
public final class Threading implements Round.Overlay {
    public static final String CONVERSATION_MERGED = "conversation.merged";

    /** @param merged the ids that are now other names for it */
    private record Merge(@JsonUnwrapped ConversationView conversation, List<String> merged) {}

    private final Round round;
    private final Graph graph;
    private final BiFunction<Transaction, Long, Member> storedMember;

    /** Mail whose header now reads differently, as it was before. */
    private final List<Member> outdated = new ArrayList<>();

    private final Set<Long> removed = new HashSet<>();

    /** @param storedMember is asked only once the overlays that were made before this one are written */
    public Threading(Round round, BiFunction<Transaction, Long, Member> storedMember) {
        this.round = round;
        this.graph = new Graph(round.snapshot());
        this.storedMember = storedMember;
    }

    /** A merge is news wherever subscribers know one of the mails, also when an import has caused it. */
    public void add(Member mail) {
        List<Long> joined = graph.add(mail);
        if (joined.size() > 1 && graph.ofMail(mail.id()).announced()) {
            var conversation = ConversationView.of(graph.ofMail(mail.id()));
            var merge = new Merge(
                    conversation, joined.stream().skip(1).map(String::valueOf).toList());
            round.emit(new NewEvent(CONVERSATION_MERGED, conversation.id(), Json.write(merge)));
        }
    }

    public void update(Member before, Member after) {
        if (!after.countsApartEquals(before)) {
            outdated.add(before);
        } else if (!after.equals(before)) {
            graph.recount(before, after);
        }
    }

    public void remove(Member mail) {
        outdated.add(mail);
        removed.add(mail.id());
    }

    public long conversationOf(long messageId) {
        return graph.ofMail(messageId).id();
    }

    @Override
    public void write(Transaction tx) {
        graph.write(tx);
        if (!outdated.isEmpty()) {
            rebuild(tx);
        }
    }

    /** A sum cannot forget a link or a participant, so those conversations are taken apart and their mail added anew. */
    private void rebuild(Transaction tx) {
        // Each label, with a mail that it can stay a name for if its own is gone.
        Map<Long, Optional<Long>> labels = new HashMap<>();
        Set<Long> links = new HashSet<>();
        SortedMap<Long, Member> members = new TreeMap<>();
        for (Member mail : outdated) {
            links.addAll(mail.links());
            long label = tx.number("SELECT label AS n FROM conversation_members WHERE message_id = ?", mail.id());
            if (!labels.containsKey(label)) {
                List<Long> left = tx.list(Conversations.MEMBERS, row -> row.number("message_id"), label).stream()
                        .filter(id -> !removed.contains(id))
                        .sorted()
                        .toList();
                Conversations.labels(tx, label)
                        .forEach(each -> labels.put(each, left.stream().findFirst()));
                left.forEach(id -> members.put(id, storedMember.apply(tx, id)));
            }
        }
        members.values().forEach(mail -> links.addAll(mail.links()));
        // A link that is new to a mail may be another conversation's, which is then merged with.
        links.removeIf(link -> tx.first(
                        "SELECT label FROM conversation_links WHERE link = ?", row -> row.number("label"), link)
                .filter(labels::containsKey)
                .isEmpty());
        tx.updateEach("DELETE FROM conversation_links WHERE link = ?", links, link -> Transaction.values(link));
        for (String table : List.of("conversation_members", "conversation_aliases", "conversations")) {
            tx.updateEach(
                    "DELETE FROM " + table + " WHERE label = ?", labels.keySet(), label -> Transaction.values(label));
        }
        var fresh = new Graph(tx);
        members.values().forEach(fresh::add);
        labels.forEach((label, first) ->
                first.ifPresent(mail -> fresh.keepLabel(label, members.containsKey(label) ? label : mail)));
        fresh.write(tx);
    }
}
