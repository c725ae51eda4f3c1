package io.mailweir.access.http;

import io.mailweir.access.token.Scope;
import io.mailweir.core.Level;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.jobs.Attempts;
import io.mailweir.core.jobs.Job;
import io.mailweir.core.jobs.Jobs;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Shows jobs, and lets an operator decide about dead letters and paused queues. */
public final class JobRoutes {
    record JobView(
            String id,
            String queue,
            String key,
            Level level,
            @Nullable String message,
            Job.State state,
            int attempts,
            Instant createdAt,
            @Nullable Instant dueAt,
            @Nullable String lastError) {
        static JobView of(Job job) {
            Instant dueAt = job.state() == Job.State.WAITING ? job.dueAt() : null;
            return new JobView(
                    String.valueOf(job.id()),
                    job.queue(),
                    job.key(),
                    job.level(),
                    job.cause() == null ? null : job.cause().toString(),
                    job.state(),
                    job.attempts(),
                    job.createdAt(),
                    dueAt,
                    job.lastError());
        }
    }

    private final Database database;
    private final Clock clock;

    public JobRoutes(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    public List<Route> routes() {
        return List.of(
                Route.get("/v1/attempts", Scope.READ, this::listAttempts, "queue", "failed", "limit", "cursor"),
                Route.get("/v1/jobs", Scope.READ, this::list, "state", "limit", "cursor"),
                Route.post(
                        "/v1/jobs/{id}/retry",
                        Scope.ADMIN,
                        call -> change(call, (tx, id) -> Jobs.retry(tx, id, clock.instant()))),
                Route.post("/v1/jobs/{id}/drop", Scope.ADMIN, call -> change(call, Jobs::drop)),
                Route.post("/v1/job-queues/{queue}/resume", Scope.ADMIN, this::resume));
    }

    private void list(Call call) throws IOException {
        Job.State state = call.query("state", Job.State.class);
        long after = call.cursor(0);
        call.answerPage(
                limit -> database.read(tx -> Jobs.list(tx, state, after, limit)),
                job -> String.valueOf(job.id()),
                jobs -> jobs.stream().map(JobView::of));
    }

    private void listAttempts(Call call) throws IOException {
        boolean failed = call.flag("failed");
        long before = call.cursor(Long.MAX_VALUE);
        call.answerPage(
                limit -> database.read(tx -> Attempts.list(tx, call.query("queue"), failed, before, limit)),
                Attempts.Attempt::id,
                List::stream);
    }

    private void change(Call call, BiFunction<Transaction, Long, Optional<Job>> change) throws IOException {
        long id = call.id("id", "job");
        call.answer(200, JobView.of(database.write(tx -> change.apply(tx, id)).orElseThrow(Problem.notFound("job"))));
    }

    private void resume(Call call) throws IOException {
        String queue = call.http().pathParam("queue");
        if (!database.write(tx -> Jobs.resume(tx, queue))) {
            throw Problem.notFound("paused queue").get();
        }
        call.answer(200, Map.of("queue", queue));
    }
}
