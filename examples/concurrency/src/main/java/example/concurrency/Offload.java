package example.concurrency;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Heavy work goes to a few platform threads, which the system time-slices. This compares what a small request waits. */
public final class Offload {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private Offload() {}

    // sample
    private static final ExecutorService POOL =
            Executors.newFixedThreadPool(CORES, Thread.ofPlatform().daemon().factory());

    static void offloaded(Runnable heavy) {
        CompletableFuture.runAsync(heavy, POOL).join(); // the virtual thread parks, and its carrier is free
    }
    // end

    private static long millisOfASmallRequest(Consumer<Runnable> way) throws InterruptedException, ExecutionException {
        var begun = new CountDownLatch(CORES);
        long end = System.nanoTime() + Duration.ofMillis(300).toNanos();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < CORES; i++) {
                threads.execute(() -> way.accept(() -> {
                    begun.countDown();
                    while (System.nanoTime() < end) {
                        Thread.onSpinWait();
                    }
                }));
            }
            begun.await();
            long start = System.nanoTime();
            return Duration.ofNanos(threads.submit(System::nanoTime).get() - start)
                    .toMillis();
        }
    }

    public static void main(String[] args) throws InterruptedException, ExecutionException {
        System.out.println(
                "Heavy work on the carriers: a small request waits " + millisOfASmallRequest(Runnable::run) + " ms");
        System.out.println(
                "Heavy work on a pool: a small request waits " + millisOfASmallRequest(Offload::offloaded) + " ms");
    }
}
