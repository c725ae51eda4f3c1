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

    /**
     * Whether its heavy step may run while the round before is still under way, if that round has only work of this sort and on other
     * things. Its light step must then look at {@link Dependencies#changed}, which includes what that round has changed.
     */
    default boolean readsAhead() {
        return false;
    }

    /** Like {@link #prepare}, while the cause of a failed round is sought. Work on many things then takes only one of them. */
    default Consumer<Round> prepareAlone(Work work) {
        return prepare(List.of(work));
    }

    /** Returns what becomes a dead letter for work that keeps failing. Work on many things goes on behind the one that is to blame. */
    default Work setAside(Transaction tx, Work work) {
        return work;
    }
}
