package io.mailweir.core.derive;

import io.mailweir.core.Failure;
import io.mailweir.core.Json;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.StoreException;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.jobs.Job;
import io.mailweir.core.jobs.JobWorker;
import io.mailweir.core.jobs.Jobs;
import io.mailweir.core.jobs.Outcome;
import java.time.Clock;
import java.util.List;

/**
 * Finds work that breaks a round or kills the process, and sets it aside as a dead letter. During a search each piece
 * gets a round of its own, and its attempt is counted beforehand. Retrying the dead letter returns it to the inbox.
 */
final class Quarantine implements AutoCloseable {
    private static final String QUEUE = Deriver.QUARANTINE_QUEUE;
    static final int MAX_ATTEMPTS = 4;
    private static final int SUSPECTS = 2 * Inbox.MAX_ENTRIES;

    private final Database database;
    private final Clock clock;
    private final Inbox inbox;
    private final JobWorker releases;
    private int suspects;
    private long excused = -1;
    private String lastError = "";

    Quarantine(Database database, Clock clock, Inbox inbox) {
        this.database = database;
        this.clock = clock;
        this.inbox = inbox;
        this.releases = new JobWorker(database, clock, QUEUE, new JobWorker.Policy(1, List.of()), this::release);
    }

    void start() {
        releases.start();
    }

    /** The culprit was in the round that failed or in the one that was read ahead, so it is among the next pieces of work. */
    void search() {
        suspects = SUSPECTS;
    }

    /** One of the lanes' first pieces, if there are any. The lanes take turns. */
    List<Inbox.Entry> nextSuspect(List<Inbox.Entry> heads) {
        return heads.isEmpty() ? heads : List.of(heads.get((SUSPECTS - suspects) % heads.size()));
    }

    boolean isSearching() {
        return suspects > 0;
    }

    void inboxIsEmpty() {
        suspects = 0;
    }

    static boolean isCulprit(Inbox.Entry entry) {
        return entry.attempts() >= MAX_ATTEMPTS;
    }

    /** The count stays as it is after an outage, however long that lasts. */
    boolean countAttempt(Transaction tx, Inbox.Entry entry) {
        return entry.id() == excused || Inbox.setAttempts(tx, entry, entry.attempts() + 1) == 1;
    }

    void attempt(Inbox.Entry entry, Runnable round) {
        excused = -1;
        try {
            round.run();
            suspects--;
            lastError = "";
        } catch (RuntimeException | VirtualMachineError e) {
            if (StoreException.isOutage(e)) {
                excused = entry.id();
                throw e;
            }
            lastError = Failure.describe(e);
        }
    }

    void admit(Transaction tx, Work work) {
        String error = lastError.isEmpty()
                ? "the process ended each time that it was processed"
                : "processing failed: " + lastError;
        Jobs.addDead(
                tx, QUEUE, new Jobs.NewJob(work.type() + " " + work.ref(), Json.write(work)), error, clock.instant());
    }

    private Outcome release(Job job) {
        database.write(tx -> {
            Inbox.add(tx, Json.read(job.payload(), Work.class));
            return true;
        });
        inbox.wake();
        return new Outcome.Done();
    }

    @Override
    public void close() {
        releases.close();
    }
}
