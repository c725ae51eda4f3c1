package io.mailweir.intake.source;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.Failure;
import io.mailweir.core.threads.Signal;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node's time with a source: it starts the cycles, each on a virtual thread, and keeps the connection between them. */
final class Shift implements Folder.Watcher, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Shift.class);
    private static final Duration FIRST_FOLLOW_UP = Duration.ofMillis(500);
    private static final Duration BETWEEN_RECONNECTIONS = Duration.ofSeconds(5);
    private static final Duration SHUTDOWN_WAIT = Duration.ofSeconds(3);

    private final Surroundings around;
    private final SourceSettings source;
    private final Signal wake;
    private final Folder folder;
    private final Tally tally;
    private final Schedule schedule;
    private final Finishing finishing;
    private @Nullable ImportCycle cycle;
    private @Nullable Thread thread;
    private @Nullable Statistics saved;
    private volatile boolean running;
    private volatile Instant beganAt = Instant.EPOCH;
    private Duration followUp = FIRST_FOLLOW_UP;

    /** The signal has {@link #step} called. */
    Shift(Surroundings around, SourceSettings source, Signal wake) {
        Statistics before = around.database()
                .write(tx -> SourceRow.open(tx, source, around.clock().instant()))
                .statistics();
        this.around = around;
        this.source = source;
        this.wake = wake;
        this.folder = source.location().folder(around.database(), around.clock());
        this.tally = new Tally(source.name(), around.clock(), before);
        this.schedule = new Schedule(
                source.every(),
                Duration.ofMillis(before.cycleLengthMs()),
                around.clock().instant());
        this.finishing = new Finishing(around, source, folder, tally);
    }

    void step() {
        switch (schedule.next(around.clock().instant(), running)) {
            case WAIT -> {}
            case BEGIN -> begin();
            case ASK_TO_STOP -> askToStop();
            case SKIP -> {
                askToStop();
                tally.count(Statistics.Count.SKIPPED, 1);
                LOG.warn("source {} skips a cycle, since the last one is still running", source.name());
            }
        }
        save();
    }

    private void askToStop() {
        tally.count(Statistics.Count.DELAYED, requireNonNull(cycle).askToStop() ? 1 : 0);
    }

    private void save() {
        Statistics now = tally.statistics(schedule);
        if (!now.equals(saved)) {
            around.database().writeShared(tx -> SourceRow.saveStatistics(tx, source.name(), now));
            saved = now;
        }
    }

    private void begin() {
        var next = new ImportCycle(around, source, tally, schedule.due());
        cycle = next;
        running = true;
        beganAt = around.clock().instant();
        tally.cycleBegan();
        thread = Thread.ofVirtual().name("source-" + source.name()).start(() -> {
            Statistics.State state = Statistics.State.SIGNED_OUT;
            try {
                state = rest(next.run(folder, finishing));
            } catch (RuntimeException e) {
                failed(e);
            } finally {
                tally.cycleEnded(state);
                running = false;
                wake.raise();
            }
        });
    }

    private void failed(RuntimeException error) {
        if (!Thread.currentThread().isInterrupted()) {
            LOG.debug("a cycle of source {} failed", source.name(), error);
            tally.cycleFailed(error instanceof Failure ? requireNonNull(error.getMessage()) : error.toString());
        }
        folder.close();
        if (error instanceof Folder.Throttled throttled) {
            schedule.pause(around.clock().instant(), throttled.pause());
        } else if (!(error instanceof Folder.SignInRefused)) {
            followUp();
        }
    }

    private Statistics.State rest(ImportCycle.Result result) {
        if (result.taken() > 0 || !result.unfinished()) {
            followUp = FIRST_FOLLOW_UP;
        }
        if (result.unfinished()) {
            followUp();
        }
        Instant now = around.clock().instant();
        Instant timesOut =
                now.plus(source.location().serverTimeout().multipliedBy(9).dividedBy(10));
        boolean watching = folder.watch(this);
        if (!watching && !result.unfinished() && timesOut.isBefore(schedule.due())) {
            folder.close();
            return Statistics.State.SIGNED_OUT;
        }
        schedule.hurry(timesOut);
        return watching ? Statistics.State.WATCHING : Statistics.State.SIGNED_IN;
    }

    /** Unfinished work does not wait for the timer, but is looked at again after growing gaps. */
    private void followUp() {
        schedule.hurry(around.clock().instant().plus(followUp));
        followUp = followUp.compareTo(source.every()) < 0 ? followUp.multipliedBy(2) : followUp;
    }

    @Override
    public void mailArrived() {
        schedule.hurry(Instant.EPOCH);
        wake.raise();
    }

    @Override
    public void connectionLost() {
        tally.signedOut();
        schedule.hurry(beganAt.plus(BETWEEN_RECONNECTIONS));
        wake.raise();
    }

    /** Ends the cycle at once. Interrupting a virtual thread closes the socket that it waits for. */
    void abort() throws InterruptedException {
        if (cycle != null && thread != null) {
            cycle.askToStop();
            thread.interrupt();
            thread.join();
        }
        folder.close();
    }

    /** Gives the cycle a moment to finish its mail. */
    @Override
    public void close() throws InterruptedException {
        if (cycle != null && thread != null) {
            cycle.askToStop();
            thread.join(SHUTDOWN_WAIT);
        }
        abort();
        tally.signedOut();
        save();
    }
}
