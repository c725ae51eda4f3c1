package io.mailweir.process.pipeline;

import io.mailweir.core.db.Database;
import io.mailweir.core.derive.Inbox;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.core.mailstore.Draft;
import io.mailweir.core.mailstore.Envelope;
import io.mailweir.core.mailstore.Messages;
import java.time.Clock;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The way in, for every kind of intake. */
public final class Acceptance {
    private final Database database;
    private final Bodies bodies;
    private final Inbox inbox;
    private final Mailboxes mailboxes;
    private final long maxMessageBytes;
    private final Clock clock;

    public Acceptance(
            Database database, Bodies bodies, Inbox inbox, Mailboxes mailboxes, long maxMessageBytes, Clock clock) {
        this.database = database;
        this.bodies = bodies;
        this.inbox = inbox;
        this.mailboxes = mailboxes;
        this.maxMessageBytes = maxMessageBytes;
        this.clock = clock;
    }

    public Mailboxes mailboxes() {
        return mailboxes;
    }

    public long maxMessageBytes() {
        return maxMessageBytes;
    }

    /** Begins to take one mail. */
    public Arrival begin() {
        return new Arrival(this, bodies.draft());
    }

    List<Long> store(Draft draft, Envelope envelope) {
        Map<String, List<String>> recipientsByMailbox = envelope.recipients().isEmpty()
                ? Map.of(Mailboxes.DEFAULT, List.of(""))
                : envelope.recipients().stream()
                        .collect(Collectors.groupingBy(mailboxes::of, LinkedHashMap::new, Collectors.toList()));
        Instant now = clock.instant();
        List<Messages.Filed> filed = database.writeShared(tx -> {
            List<Messages.Filed> messages = Messages.file(tx, draft, envelope, recipientsByMailbox, now);
            for (Messages.Filed message : messages) {
                if (message.isNews()) {
                    Inbox.add(tx, MailProcessor.work(message.messageId(), now, draft.size(), maxMessageBytes));
                }
            }
            return messages;
        });
        inbox.wake();
        return filed.stream().map(Messages.Filed::messageId).toList();
    }
}
