package io.mailweir.core.threads;

import java.util.concurrent.locks.LockSupport;

/** Lets a long loop on a virtual thread give others their turn, which nothing else makes it do. For one thread. */
public final class Pace {
    private static final long TURN_NANOS = 1_000_000;

    private long turnBegan = System.nanoTime();

    /** Call it once in each pass. */
    public void step() {
        if (System.nanoTime() - turnBegan > TURN_NANOS && Thread.currentThread().isVirtual()) {
            LockSupport.parkNanos(1); // Thread.yield() would let only those run that are queued on this carrier
            turnBegan = System.nanoTime();
        }
    }

    /** Says that the thread has just waited, and so begins a new turn. */
    public void rested() {
        turnBegan = System.nanoTime();
    }
}
