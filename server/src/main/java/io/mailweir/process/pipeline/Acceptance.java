package io.mailweir.process.pipeline;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Mail;
import io.mailweir.core.Level;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Inbox;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.core.mailstore.Draft;
import io.mailweir.core.mailstore.Envelope;
import io.mailweir.core.mailstore.Messages;
import io.mailweir.core.mailstore.Priority;
import io.mailweir.process.priority.PrioritySettings;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The way in, for every kind of intake. */
public final class Acceptance {
    private final Database database;
    private final Bodies bodies;
    private final Inbox inbox;
    private final Backlog backlog;
    private final Mailboxes mailboxes;
    private final Supplier<PrioritySettings> priorities;
    private final long maxMessageBytes;
    private final Clock clock;
    private final LongAdder deferred = new LongAdder();

    public Acceptance(
            Database database,
            Bodies bodies,
            Inbox inbox,
            Backlog backlog,
            Mailboxes mailboxes,
            Supplier<PrioritySettings> priorities,
            long maxMessageBytes,
            Clock clock) {
        this.database = database;
        this.bodies = bodies;
        this.inbox = inbox;
        this.backlog = backlog;
        this.mailboxes = mailboxes;
        this.priorities = priorities;
        this.maxMessageBytes = maxMessageBytes;
        this.clock = clock;
    }

    public Backlog backlog() {
        return backlog;
    }

    public Mailboxes mailboxes() {
        return mailboxes;
    }

    /** Counts the mail whose sender was told to try later. */
    public LongAdder deferred() {
        return deferred;
    }

    public long maxMessageBytes() {
        return maxMessageBytes;
    }

    /** Where a mail of this size will stand within its level. */
    public Instant rank(Instant received, long bytes) {
        return priorities
                .get()
                .priority(Level.AMBER, received, (double) bytes / maxMessageBytes)
                .rank();
    }

    /** Begins to take one mail. */
    public Arrival begin() {
        return new Arrival(this, bodies.draft());
    }

    /** Runs work that {@link Arrival#prepare stores mail}, and returns once it is on disk. The work may run twice. */
    public <T> T commit(Function<Transaction, T> work) {
        T result = database.writeShared(work);
        inbox.wake();
        return result;
    }

    Function<Transaction, List<Messages.Filed>> prepare(
            Draft draft, Envelope envelope, Filing filing, Supplier<Mail> header) {
        Instant now = clock.instant();
        Instant claimed = requireNonNullElse(filing.receivedAt(), now);
        var receipt = new Messages.Receipt(claimed.isAfter(now) ? now : claimed, filing.past());
        PrioritySettings settings = priorities.get();
        List<Messages.Destination> destinations = new ArrayList<>();
        recipientsByMailbox(envelope, filing).forEach((mailbox, recipients) -> {
            Level level = settings.level(mailbox, envelope.sender(), header);
            Priority priority = settings.priority(level, receipt.at(), (double) draft.size() / maxMessageBytes);
            destinations.add(new Messages.Destination(mailbox, recipients, priority));
        });
        return tx -> {
            List<Messages.Filed> messages = Messages.file(tx, draft, envelope, destinations, receipt, now);
            for (Messages.Filed message : messages) {
                long id = message.messageId();
                if (filing.folder() != null) {
                    Messages.addToFolder(tx, id, filing.folder());
                }
                if (filing.seen() && message.isCreated()) { // from then on, only a round may change its flags
                    Flags.SEEN.save(tx, id);
                }
                if (message.isNews()) {
                    Inbox.add(
                            tx,
                            filing.past()
                                    ? MailProcessor.past(id, draft.size(), now)
                                    : MailProcessor.live(id, draft.size(), message.priority()));
                }
            }
            return messages;
        };
    }

    private Map<String, List<String>> recipientsByMailbox(Envelope envelope, Filing filing) {
        return (envelope.recipients().isEmpty() ? List.of("") : envelope.recipients())
                .stream()
                        .collect(Collectors.groupingBy(
                                recipient -> mailboxOf(recipient, filing), LinkedHashMap::new, Collectors.toList()));
    }

    private String mailboxOf(String recipient, Filing filing) {
        return filing.mailbox() != null
                ? filing.mailbox()
                : recipient.isEmpty() ? Mailboxes.DEFAULT : mailboxes.of(recipient);
    }
}
