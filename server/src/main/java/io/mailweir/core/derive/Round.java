package io.mailweir.core.derive;

import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.events.EventLog;
import io.mailweir.core.events.NewEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What one round has worked out so far. It is all written in one transaction, or not at all. */
public final class Round {
    /**
     * One package's unwritten changes, through which that package reads its own state during the round. Its write must give the same
     * result before and after that of any other overlay.
     */
    public interface Overlay {
        void write(Transaction tx);
    }

    private final ReadTransaction snapshot;
    private final Map<Class<?>, Overlay> overlays = new HashMap<>();
    private final List<Consumer<Transaction>> writes = new ArrayList<>();
    private final List<NewEvent> events = new ArrayList<>();
    private final List<BiConsumer<Round, Transaction>> removals = new ArrayList<>();

    Round(ReadTransaction snapshot) {
        this.snapshot = snapshot;
    }

    /** A round that is never written, for reading through overlays outside the deriver. */
    public static Round forReading(ReadTransaction snapshot) {
        return new Round(snapshot);
    }

    /** The store as it was before this round. */
    public ReadTransaction snapshot() {
        return snapshot;
    }

    /** The round's one overlay of a type. */
    public <T extends Overlay> T overlay(Class<T> type, Supplier<T> create) {
        return type.cast(overlays.computeIfAbsent(type, _ -> create.get()));
    }

    /** Adds a write that nothing in the round has to read back, and that so needs no overlay. */
    public void onCommit(Consumer<Transaction> write) {
        writes.add(write);
    }

    public void emit(NewEvent event) {
        events.add(event);
    }

    /** Runs work whose events all have one entity as their cause. */
    public void causedBy(long entity, Runnable work) {
        int first = events.size();
        work.run();
        events.subList(first, events.size())
                .replaceAll(event -> new NewEvent(event.type(), event.subject(), event.data(), entity));
    }

    /**
     * Runs a step that removes things, inside the commit and after all else, so that nothing in this round finds them gone. The step gets
     * the commit's transaction, and a round of its own that sees what has been written.
     */
    public void removeLast(BiConsumer<Round, Transaction> step) {
        removals.add(step);
    }

    void write(Transaction tx, Instant now) {
        // Any fixed order will do. It keeps the statements of a commit the same, whichever work came first.
        overlays.values().stream()
                .sorted(Comparator.comparing(overlay -> overlay.getClass().getName()))
                .forEach(overlay -> overlay.write(tx));
        writes.forEach(write -> write.accept(tx));
        EventLog.append(tx, events, now);
        for (BiConsumer<Round, Transaction> step : removals) {
            var last = new Round(tx);
            step.accept(last, tx);
            last.write(tx, now);
        }
    }
}
