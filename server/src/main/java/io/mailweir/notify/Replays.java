package io.mailweir.notify;

import io.mailweir.core.Json;
import io.mailweir.core.Level;
import io.mailweir.core.db.Database;
import io.mailweir.core.jobs.Job;
import io.mailweir.core.jobs.Jobs;
import io.mailweir.core.jobs.Outcome;
import io.mailweir.core.mailstore.Messages;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.view.ReplaySelection;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * The jobs that tell one subscriber of stored mail. Much mail is queued a page at a time, by a job that waits behind
 * the last page in the subscriber's own queue. So a replay goes at the subscriber's pace, and outlives a restart.
 */
public final class Replays {
    /**
     * A replay of much mail that has begun.
     *
     * @param job the one that queues the first page
     */
    public record Begun(long messages, Job job) {}

    /** The payload of the job that queues the mail after one id. */
    record Page(String run, ReplaySelection selection, long afterId, long lastId) {}

    private static final String CALL = "replay ";
    private static final String PAGE = "replay-page ";
    private static final int MAILS_A_PAGE = 200;

    private final String queue;
    private final Database database;
    private final Clock clock;
    private final Runnable wake;

    Replays(String queue, Database database, Clock clock, Runnable wake) {
        this.queue = queue;
        this.database = database;
        this.clock = clock;
        this.wake = wake;
    }

    /** Has the subscriber told once more that a mail was received, whatever its filters are. */
    public Job one(StoredMessage message) {
        return enqueue(new Jobs.NewJob(
                CALL + UUID.randomUUID(),
                "",
                message.priority().level(),
                message.priority().rank(),
                message.id()));
    }

    /** Replays all the selected mail, at the lowest level, so that new mail goes first. */
    public Begun all(ReplaySelection selection) {
        long lastId = database.read(Messages::lastId);
        long count = database.read(tx -> selection.count(tx, lastId));
        return new Begun(count, enqueue(jobFor(new Page(UUID.randomUUID().toString(), selection, 0, lastId))));
    }

    static boolean isCall(Job job) {
        return job.key().startsWith(CALL);
    }

    static boolean isPage(Job job) {
        return job.key().startsWith(PAGE);
    }

    Outcome queuePage(Job job) {
        Page page = Json.read(job.payload(), Page.class);
        List<Long> ids = database.read(tx -> page.selection().page(tx, page.afterId(), page.lastId(), MAILS_A_PAGE));
        List<Jobs.NewJob> jobs = new ArrayList<>();
        ids.forEach(id -> jobs.add(new Jobs.NewJob(CALL + page.run() + " " + id, "", Level.GREEN, null, id)));
        if (ids.size() == MAILS_A_PAGE) {
            jobs.add(jobFor(new Page(page.run(), page.selection(), ids.getLast(), page.lastId())));
        }
        return new Outcome.Done("mails queued: " + ids.size(), tx -> Jobs.enqueue(tx, queue, jobs, clock.instant()));
    }

    private static Jobs.NewJob jobFor(Page page) {
        return new Jobs.NewJob(PAGE + page.run() + " " + page.afterId(), Json.write(page), Level.GREEN, null, null);
    }

    private Job enqueue(Jobs.NewJob fresh) {
        Job job = database.write(tx -> {
            Jobs.enqueue(tx, queue, List.of(fresh), clock.instant());
            return Jobs.find(tx, queue, fresh.key()).orElseThrow();
        });
        wake.run();
        return job;
    }
}
