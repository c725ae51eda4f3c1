package io.mailweir.notify;

import io.mailweir.core.Json;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.events.EventLog;
import io.mailweir.core.jobs.JobWorker;
import io.mailweir.core.jobs.Jobs;
import io.mailweir.core.threads.Loop;
import io.mailweir.notify.webhook.WebhookSender;
import io.mailweir.process.pipeline.EventReader;
import java.time.Clock;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Moves one subscriber's events from the log into its queue, and works that queue off. */
public final class Subscription implements AutoCloseable {
    /**
     * How a subscriber is doing.
     *
     * @param behind the events that have not been looked at for it yet
     * @param pending its jobs that are waiting or running
     */
    public record Status(
            String name,
            long behind,
            long pending,
            long dead,
            @Nullable String paused) {}

    /** A full queue pauses the cursor, so the events wait in the log and none is lost. */
    static final int MAX_PENDING = 10_000;

    private static final int EVENTS_A_STEP = 500;

    private final SubscriberSettings settings;
    private final Database database;
    private final Clock clock;
    private final WebhookSender sender;
    private final JobWorker worker;
    private final Loop feeder;

    /** A new subscriber starts at the end of the log. Make this before the deriver starts, so that it misses nothing. */
    public Subscription(SubscriberSettings settings, Database database, EventReader events, Clock clock) {
        this.settings = settings;
        this.database = database;
        this.clock = clock;
        this.sender = new WebhookSender(settings.url(), settings.secrets(), settings.timeout(), clock);
        this.worker = new JobWorker(database, clock, queue(), settings.policy(), job -> {
            long number = Long.parseLong(job.payload());
            return sender.send(events.log().id(number), Json.write(events.show(number)));
        });
        this.feeder = new Loop("feeder-" + settings.name(), events.log().grown(), Loop.POLL, this::feed);
        database.write(tx -> tx.update(
                "INSERT INTO subscriber_cursors (name, last_number) VALUES (?, ?) ON CONFLICT DO NOTHING",
                settings.name(),
                EventLog.lastNumber(tx)));
    }

    public Subscription start() {
        worker.start();
        feeder.start();
        return this;
    }

    public Status status(Transaction tx) {
        Jobs.QueueState jobs = Jobs.state(tx, queue());
        return new Status(
                settings.name(), EventLog.lastNumber(tx) - cursor(tx), jobs.outstanding(), jobs.dead(), jobs.paused());
    }

    private String queue() {
        return "subscriber:" + settings.name();
    }

    private long cursor(Transaction tx) {
        return tx.number("SELECT last_number AS n FROM subscriber_cursors WHERE name = ?", settings.name());
    }

    private boolean feed() {
        SortedMap<Long, String> next = database.read(this::nextEvents);
        if (next.isEmpty()) {
            return false;
        }
        List<Jobs.NewJob> jobs = next.entrySet().stream()
                .filter(event -> settings.wants(event.getValue()))
                .map(event -> new Jobs.NewJob(
                        "event " + event.getKey(), event.getKey().toString()))
                .toList();
        database.writeShared(tx -> {
            // Another node may have taken the same events meanwhile.
            boolean ours = tx.update(
                            "UPDATE subscriber_cursors SET last_number = ? WHERE name = ? AND last_number = ?",
                            next.lastKey(),
                            settings.name(),
                            next.firstKey() - 1)
                    == 1;
            if (ours) {
                Jobs.enqueue(tx, queue(), jobs, clock.instant());
            }
            return ours;
        });
        worker.wake();
        return true;
    }

    private SortedMap<Long, String> nextEvents(Transaction tx) {
        long cursor = cursor(tx);
        long room = cursor == EventLog.lastNumber(tx) ? 0 : MAX_PENDING - Jobs.outstanding(tx, queue());
        return EventLog.typesAfter(tx, cursor, Math.clamp(room, 0, EVENTS_A_STEP));
    }

    @Override
    public void close() {
        feeder.close();
        worker.close();
        sender.close();
    }
}
