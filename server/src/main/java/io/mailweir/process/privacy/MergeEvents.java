package io.mailweir.process.privacy;

import io.mailweir.core.Json;
import io.mailweir.core.db.Database;
import io.mailweir.core.events.Event;
import io.mailweir.core.events.EventLog;
import io.mailweir.process.Address;
import io.mailweir.process.conversation.Conversations;
import io.mailweir.process.conversation.Threading;
import io.mailweir.process.view.MessageSummary;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A {@code conversation.merged} event has the subject of its conversation's first mail, which must go with that mail. */
record MergeEvents(Database database) {
    private static final int PAGE = 200;

    /** Runs before the mail is deleted, while its conversations can still be found. */
    void forgetSubjectsOf(Collection<Long> messageIds, @Nullable Address erased) {
        Map<String, Set<Long>> conversationsBySubject = new HashMap<>();
        messageIds.stream()
                .gather(Gatherers.windowFixed(PAGE))
                .forEach(some -> database.read(tx -> MessageSummary.of(tx, some))
                        .forEach(mail -> {
                            if (mail.subject() != null && mail.conversation() != null) {
                                conversationsBySubject
                                        .computeIfAbsent(mail.subject(), _ -> new HashSet<>())
                                        .add(Long.valueOf(mail.conversation()));
                            }
                        }));
        for (List<Event> page = after(0);
                !page.isEmpty();
                page = after(page.getLast().number())) {
            for (Event event : page) {
                ObjectNode data = Json.read(event.data(), ObjectNode.class);
                Set<Long> conversations =
                        conversationsBySubject.get(data.path("subject").asString(""));
                if (conversations != null && (names(data, erased) || conversations.contains(presentId(data)))) {
                    database.write(tx -> EventLog.replaceData(tx, event.number(), Json.write(data.putNull("subject"))));
                }
            }
        }
    }

    private List<Event> after(long number) {
        return database.read(tx -> EventLog.ofType(tx, Threading.CONVERSATION_MERGED, number, PAGE));
    }

    private static boolean names(ObjectNode conversation, @Nullable Address person) {
        return person != null
                && conversation
                        .path("participants")
                        .valueStream()
                        .anyMatch(each -> each.asString().equals(person.text()));
    }

    /** 0 for one that is gone. */
    private long presentId(ObjectNode conversation) {
        return database.read(
                        tx -> Conversations.find(tx, conversation.path("id").asLong()))
                .map(found -> Long.valueOf(found.id()))
                .orElse(0L);
    }
}
