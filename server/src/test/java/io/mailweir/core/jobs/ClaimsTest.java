package io.mailweir.core.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.core.db.Database;
import io.mailweir.testing.StoreTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClaimsTest extends StoreTest {
    private Database database;

    @BeforeEach
    void open() {
        database = openDatabase();
    }

    private void enqueue(String... keys) {
        database.write(tx -> {
            Jobs.enqueue(
                    tx,
                    "q",
                    Stream.of(keys).map(key -> new Jobs.NewJob(key, "")).toList(),
                    clock.instant());
            return true;
        });
    }

    private List<Job> claim() {
        List<Long> chosen = new Turns().choose(database.read(tx -> Claims.due(tx, "q", 50, clock.instant())), 50);
        return database.write(tx -> Claims.claim(tx, chosen, clock.instant()));
    }

    @Test
    void aKeyIsEnqueuedOnceAndAJobIsClaimedByOneWorker() throws Exception {
        String[] keys = IntStream.range(0, 50).mapToObj(i -> "job " + i).toArray(String[]::new);
        enqueue(keys);
        enqueue(keys);
        List<Job> claimed = new ArrayList<>();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<List<Job>> each :
                    threads.invokeAll(Collections.<Callable<List<Job>>>nCopies(20, this::claim))) {
                claimed.addAll(each.get());
            }
        }
        assertThat(claimed).extracting(Job::key).containsExactlyInAnyOrder(keys);
    }

    @Test
    void aWorkerThatLostItsLeaseRecordsNothing() {
        enqueue("job");
        Job first = claim().getFirst();
        clock.advance(Claims.LEASE.minusSeconds(3));
        database.write(tx -> Claims.renew(tx, List.of(first), clock.instant()));
        clock.advance(Claims.LEASE.minusSeconds(3));
        assertThat(claim()).isEmpty();

        clock.advance(Duration.ofSeconds(3));
        Job second = claim().getFirst();
        assertThat(second.attempts()).isEqualTo(2);
        assertThat(Stream.of(first, second)
                        .map(job -> database.write(
                                tx -> Claims.complete(tx, List.of(job)).contains(job))))
                .containsExactly(false, true);
    }

    @Test
    void aSuccessDoesNotEndAWaitThatWasAskedForInTheSameCommit() {
        var worker = new JobWorker(
                database,
                clock,
                "q",
                new JobWorker.Policy(2, List.of(Duration.ZERO, Duration.ZERO)),
                _ -> new Outcome.Done());
        enqueue("throttled");
        Job first = claim().getFirst();
        database.write(
                tx -> worker.record(tx, List.of(new Finished(first, new Outcome.Failed("HTTP 500"), clock.instant()))));
        enqueue("fine");
        List<Finished> both = claim().stream()
                .map(job -> new Finished(
                        job,
                        job.key().equals("fine")
                                ? new Outcome.Done()
                                : new Outcome.Failed("HTTP 429", Duration.ofHours(1)),
                        clock.instant()))
                .toList();

        assertThat(database.<List<Boolean>>write(tx -> worker.record(tx, both))).containsExactly(true, true);
        assertThat(claim()).isEmpty();
    }
}
