package io.mailweir.core.db;

import java.util.List;

/** Writes many items with a few statements. It runs again, for fewer items, when its transaction fails. */
public interface SetWriter<I, T> {
    /** Returns one result for each item, in their order. */
    List<T> write(Transaction tx, List<I> items);
}
