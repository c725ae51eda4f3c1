package io.mailweir.core.threads;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A fixed number of platform threads, for what a virtual thread must not do itself: virtual threads are not
 * time-sliced, and a native call holds its carrier.
 */
public final class Pool implements AutoCloseable {
    private final ExecutorService threads;

    public Pool(String name, int size) {
        threads = Executors.newFixedThreadPool(
                size, Thread.ofPlatform().name(name + "-", 1).daemon().factory());
    }

    public void execute(Runnable task) {
        threads.execute(task);
    }

    public <T> CompletableFuture<T> submit(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, threads);
    }

    /** Runs a task on the pool and waits for it. */
    public <T> T call(Supplier<T> task) {
        return result(submit(task));
    }

    /** Runs a task on a platform thread of its own, for a caller that bounds how many there are. */
    public static <T> T alone(Supplier<T> task) {
        return result(CompletableFuture.supplyAsync(
                task, Thread.ofPlatform().name("alone").daemon()::start));
    }

    /** Waits for a task, and throws what it threw. */
    public static <T extends @Nullable Object> T result(CompletableFuture<T> task) {
        try {
            return task.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof RuntimeException cause) {
                throw cause;
            }
            throw e;
        }
    }

    @Override
    public void close() {
        threads.close();
    }
}
