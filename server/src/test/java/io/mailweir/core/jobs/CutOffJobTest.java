package io.mailweir.core.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.core.db.Database;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.StoreTest;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A job that is claimed and never finished is what a killed process leaves. */
class CutOffJobTest extends StoreTest {
    private static final String QUEUE = "test";

    private final AtomicInteger runs = new AtomicInteger();
    private Database database;

    @BeforeEach
    void enqueue() {
        database = openDatabase();
        database.write(tx -> {
            Jobs.enqueue(tx, QUEUE, List.of(new Jobs.NewJob("job", "")), clock.instant());
            return true;
        });
    }

    private void cutOff(int times, boolean asSuspect) {
        for (int i = 0; i < times; i++) {
            Job job = database.write(tx -> Claims.claim(tx, List.of(1L), clock.instant()))
                    .getFirst();
            if (asSuspect) {
                database.write(tx -> Claims.countCrash(tx, job));
            }
            clock.advance(Claims.LEASE.multipliedBy(2));
        }
    }

    private JobWorker failingWorker() {
        return closing(
                new JobWorker(database, clock, QUEUE, new JobWorker.Policy(1, List.of(Duration.ofHours(1))), _ -> {
                    runs.incrementAndGet();
                    return new Outcome.Failed("refused");
                }));
    }

    private void awaitJob(Job.State state, String error) {
        Eventually.holds(() -> assertThat(database.read(tx -> Jobs.find(tx, 1)).orElseThrow())
                .extracting(Job::state, Job::lastError)
                .containsExactly(state, error));
    }

    @Test
    void itKeepsAllItsRetriesHoweverOftenItWasCutOff() {
        cutOff(20, false);
        failingWorker().start();
        awaitJob(Job.State.WAITING, "refused");
        assertThat(runs).hasValue(1);
    }

    @Test
    void aSuspectThatComesToAnEndIsCleared() throws SQLException {
        cutOff(3, true);
        failingWorker().watchingForCrashes().start();
        awaitJob(Job.State.WAITING, "refused");
        assertThat(sql("SELECT crashes FROM jobs")).isZero();
    }

    @Test
    void oneThatEndsTheProcessEachTimeIsADeadLetter() {
        cutOff(4, true);
        failingWorker().watchingForCrashes().start();
        awaitJob(Job.State.DEAD, "the process ended each time that it ran");
        assertThat(runs).hasValue(0);
    }
}
