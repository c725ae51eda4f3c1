package io.mailweir.core.threads;

import io.mailweir.core.Failure;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A background thread that repeats a step while there is work, sleeps when there is none, and outlives failures. */
public final class Loop implements AutoCloseable {
    /** One piece of work. */
    public interface Step {
        /** Returns whether there may be more to do at once. */
        boolean run() throws InterruptedException;
    }

    /** Signals do not cross nodes, and nothing signals that a due time has come. This is how late both are noticed. */
    public static final Duration POLL = Duration.ofMillis(250);

    private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    private final String name;
    private final Signal wake;
    private final Duration longestSleep;
    private final Step step;
    private final CountDownLatch stop = new CountDownLatch(1);
    private final Thread thread;
    private volatile @Nullable String failure;

    public Loop(String name, Signal wake, Duration longestSleep, Step step) {
        this.name = name;
        this.wake = wake;
        this.longestSleep = longestSleep;
        this.step = step;
        this.thread = Thread.ofPlatform().name(name).daemon().unstarted(this::repeat);
    }

    public Loop start() {
        thread.start();
        return this;
    }

    /** Why its last step has failed. */
    public Optional<String> warning() {
        return Optional.ofNullable(failure).map(cause -> name + " keeps failing: " + cause);
    }

    private void repeat() {
        try {
            for (long seen = wake.count(); stop.getCount() > 0; seen = wake.count()) {
                try {
                    boolean more = step.run();
                    if (failure != null) {
                        LOG.info("{} works again", name);
                        failure = null;
                    }
                    if (!more) {
                        wake.await(seen, longestSleep);
                    }
                } catch (RuntimeException | VirtualMachineError e) {
                    if (failure == null) {
                        LOG.error(
                                "{} failed and keeps trying: {}", name, e.toString(), e instanceof Failure ? null : e);
                    }
                    failure = Failure.message(e);
                    stop.await(PAUSE_AFTER_FAILURE.toMillis(), TimeUnit.MILLISECONDS);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Lets the current step finish. */
    @Override
    public void close() {
        stop.countDown();
        wake.raise();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
