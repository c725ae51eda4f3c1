package io.mailweir.process.conversation;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A conversation as the API and the events show it. */
public record ConversationView(
        String id,
        String mailbox,
        @Nullable String subject,
        long messageCount,
        long unreadCount,
        boolean personal,
        List<String> participants,
        Instant firstAt,
        Instant lastAt) {
    static ConversationView of(Summary summary) {
        return new ConversationView(
                String.valueOf(summary.id()),
                summary.mailbox(),
                summary.opening().subject(),
                summary.messages(),
                summary.unread(),
                summary.personal() > 0,
                summary.participants(),
                summary.opening().at(),
                summary.lastAt());
    }
}
