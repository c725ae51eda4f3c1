package io.mailweir.process.pipeline;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.core.db.Database;
import io.mailweir.core.derive.Inbox;
import io.mailweir.core.derive.Origin;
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

    List<Messages.Filed> store(Draft draft, Envelope envelope, Filing filing) {
        Map<String, List<String>> recipientsByMailbox = (envelope.recipients().isEmpty()
                        ? List.of("")
                        : envelope.recipients())
                .stream()
                        .collect(Collectors.groupingBy(
                                recipient -> mailboxOf(recipient, filing), LinkedHashMap::new, Collectors.toList()));
        Instant now = clock.instant();
        Instant claimed = requireNonNullElse(filing.receivedAt(), now);
        var receipt = new Messages.Receipt(claimed.isAfter(now) ? now : claimed, filing.past());
        Origin origin = filing.past() ? Origin.PAST : Origin.LIVE;
        List<Messages.Filed> filed = database.writeShared(tx -> {
            List<Messages.Filed> messages = Messages.file(tx, draft, envelope, recipientsByMailbox, receipt);
            for (Messages.Filed message : messages) {
                long id = message.messageId();
                if (filing.folder() != null) {
                    Messages.addToFolder(tx, id, filing.folder());
                }
                if (filing.seen() && message.isCreated()) { // from then on, only a round may change its flags
                    new Flags(true, false).save(tx, id);
                }
                if (message.isNews()) {
                    Inbox.add(
                            tx,
                            MailProcessor.work(origin, id, now, draft.size(), (double) draft.size() / maxMessageBytes));
                }
            }
            return messages;
        });
        inbox.wake();
        return filed;
    }

    private String mailboxOf(String recipient, Filing filing) {
        return filing.mailbox() != null
                ? filing.mailbox()
                : recipient.isEmpty() ? Mailboxes.DEFAULT : mailboxes.of(recipient);
    }
}
