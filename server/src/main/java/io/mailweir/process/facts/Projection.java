package io.mailweir.process.facts;

import io.mailweir.core.derive.Round;
import java.util.List;
import java.util.function.Consumer;

/**
 * Keeps tables that follow from messages. The package that owns the tables implements it, and {@code app} lists all of them once. Each
 * change goes to each projection in that order, so a projection can read, through the round, what those before it have made of it.
 */
public interface Projection {
    /**
     * Loads what a batch needs, in a few queries.
     *
     * @return what then takes each change of the batch in turn. It works in memory, and leaves its writing to the round's commit.
     */
    Consumer<Change> begin(Round round, List<Change> batch);
}
