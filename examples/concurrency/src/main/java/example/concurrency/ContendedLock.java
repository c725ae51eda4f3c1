package example.concurrency;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** A busy lock is waited for, up to a deadline. Any other failure is not tried again. */
public final class ContendedLock {
    private ContendedLock() {}

    // sample
    static String commit(Lock store, Duration deadline, Supplier<String> work) throws InterruptedException {
        if (!store.tryLock(deadline.toMillis(), TimeUnit.MILLISECONDS)) {
            return "451 try again later";
        }
        try {
            return work.get();
        } finally {
            store.unlock();
        }
    }
    // end

    public static void main(String[] args) throws Exception {
        var store = new ReentrantLock();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<String> patient;
            store.lock();
            try {
                patient = threads.submit(() -> commit(store, Duration.ofMinutes(1), () -> "250 stored"));
                System.out.println(threads.submit(() -> commit(store, Duration.ofMillis(50), () -> "250 stored"))
                        .get());
            } finally {
                store.unlock();
            }
            System.out.println(patient.get());
        }
    }
}
