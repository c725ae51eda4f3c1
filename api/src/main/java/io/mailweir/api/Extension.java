package io.mailweir.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Works out one fact about a mail. Mailweir records what it reads, and runs it again when any of that changes.
 *
 * <p>It must be a pure function of what its reader gives: no clock, no I/O and no state. It is called from several
 * threads. A jar in {@code extensions/} offers it as a {@link java.util.ServiceLoader} service.
 */
public interface Extension<T> {
    /** The fact that it makes. */
    Fact<T> fact();

    /** Change this when the same mail could give another result. All stored mail is then run through it again. */
    default int version() {
        return 1;
    }

    /** The other facts that it may read, of this mail or another. No fact may depend on itself, even through others. */
    default List<Fact<?>> reads() {
        return List.of();
    }

    /** Returns null where the fact does not apply. An exception marks this mail and harms no other. */
    @Nullable
    T derive(FactReader reader);
}
