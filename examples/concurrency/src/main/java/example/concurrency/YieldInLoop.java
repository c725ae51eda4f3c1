package example.concurrency;

import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads are not time-sliced, so a long loop has to give way by itself. */
public final class YieldInLoop {
    private YieldInLoop() {}

    // sample
    static void workUntil(AtomicBoolean done) {
        long turnBegan = System.nanoTime();
        while (!done.get()) {
            if (System.nanoTime() - turnBegan > 1_000_000) {
                LockSupport.parkNanos(1); // goes to the back of the queue
                turnBegan = System.nanoTime();
            }
        }
    }
    // end

    public static void main(String[] args) {
        var done = new AtomicBoolean();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
                threads.execute(() -> workUntil(done));
            }
            threads.execute(() -> done.set(true));
        }
        System.out.println("Every carrier was busy, and the last thread still got its turn.");
    }
}
