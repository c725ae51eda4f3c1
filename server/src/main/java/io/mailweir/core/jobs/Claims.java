package io.mailweir.core.jobs;

import io.mailweir.core.db.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** A worker's side of the table of jobs. Every change to a claimed job names the fence under which it was claimed. */
final class Claims {
    static final Duration LEASE = Duration.ofSeconds(10);

    private static final int MAX_ERROR_CHARS = 500;
    private static final String DUE = """
            SELECT id FROM jobs WHERE queue = ? AND state <> 'dead' AND due_at <= ?
            AND NOT EXISTS (SELECT 1 FROM paused_queues WHERE queue = ?) ORDER BY due_at, id LIMIT ?""";

    private Claims() {}

    static boolean anyDue(Transaction tx, String queue, Instant now) {
        return tx.exists(DUE, queue, now, queue, 1);
    }

    /** The attempt is counted now, so that a job which kills the process runs out of attempts too. */
    static List<Job> claim(Transaction tx, String queue, int limit, Instant now) {
        return tx.list(DUE + tx.dialect().skipLocked(), row -> row.number("id"), queue, now, queue, limit).stream()
                .flatMap(id -> tx.list("""
                        UPDATE jobs SET state = 'running', attempts = attempts + 1, fence = fence + 1, due_at = ?
                        WHERE id = ? RETURNING *
                        """, Job::from, now.plus(LEASE), id).stream())
                .toList();
    }

    static int renew(Transaction tx, Collection<Job> jobs, Instant now) {
        tx.updateEach(
                "UPDATE jobs SET due_at = ? WHERE id = ? AND fence = ? AND state = 'running'",
                jobs,
                job -> Transaction.values(now.plus(LEASE), job.id(), job.fence()));
        return jobs.size();
    }

    static boolean complete(Transaction tx, Job job) {
        return tx.update("DELETE FROM jobs WHERE id = ? AND fence = ?", job.id(), job.fence()) == 1;
    }

    static boolean fail(Transaction tx, Job job, Job.State next, Instant dueAt, String error) {
        String kept = error.substring(0, Math.min(error.length(), MAX_ERROR_CHARS));
        return tx.update(
                        "UPDATE jobs SET state = ?, due_at = ?, last_error = ? WHERE id = ? AND fence = ?",
                        next,
                        dueAt,
                        kept,
                        job.id(),
                        job.fence())
                == 1;
    }

    static boolean pause(Transaction tx, Job job, String reason, Instant now) {
        boolean held = fail(tx, job, Job.State.WAITING, now, reason);
        if (held) {
            tx.update("UPDATE jobs SET attempts = attempts - 1 WHERE id = ?", job.id());
            tx.update(
                    "INSERT INTO paused_queues (queue, reason) VALUES (?, ?) ON CONFLICT DO NOTHING",
                    job.queue(),
                    reason);
        }
        return held;
    }
}
