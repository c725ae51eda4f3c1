package io.mailweir.core.derive;

import io.mailweir.core.db.Transaction;
import java.util.List;
import java.util.function.Consumer;

/** Does one type of {@link Work}, in two steps. Neither changes anything but the round, which may be thrown away. */
public interface Processor {
    String type();

    /** Whether it is given one piece of work whenever a node becomes the deriver, and whenever the settings change. */
    default boolean checksSettings() {
        return false;
    }

    /**
     * The heavy step, which depends on inputs alone. It runs for several slices of a round at once.
     *
     * @return the light step, which reads the current state and changes it; those run one by one, in order
     */
    Consumer<Round> prepare(List<Work> slice);

    /** The same while the cause of a failed round is sought. Work on many things then takes only one. */
    default Consumer<Round> prepareAlone(Work work) {
        return prepare(List.of(work));
    }

    /** Returns what becomes a dead letter for work that keeps failing. Work on many things goes on behind the one that is to blame. */
    default Work setAside(Transaction tx, Work work) {
        return work;
    }
}
