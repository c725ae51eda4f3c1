package io.mailweir.core;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Cuts a list into pieces that are bounded both in number and in bytes. */
public final class Batches {
    private Batches() {}

    /** A piece ends with the item that reaches a bound. */
    public static <T> List<List<T>> of(List<T> items, int maxCount, ToLongFunction<T> size, long maxBytes) {
        List<List<T>> batches = new ArrayList<>();
        long bytes = 0;
        for (T item : items) {
            if (batches.isEmpty() || batches.getLast().size() == maxCount || bytes >= maxBytes) {
                batches.add(new ArrayList<>());
                bytes = 0;
            }
            batches.getLast().add(item);
            bytes += size.applyAsLong(item);
        }
        return batches;
    }
}
