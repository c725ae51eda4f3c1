package io.mailweir.core.derive;

import io.mailweir.core.db.Transaction;
import io.mailweir.core.events.EventLog;
import io.mailweir.core.events.NewEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What one round has worked out so far. It is all written in one transaction, or not at all. */
public final class Round {
    /** One package's unwritten changes, through which that package reads its own state during the round. */
    public interface Overlay {
        void write(Transaction tx);
    }

    private final Transaction snapshot;
    private final Map<Class<?>, Overlay> overlays = new LinkedHashMap<>();
    private final List<NewEvent> events = new ArrayList<>();

    private final List<Consumer<Round>> afterwards = new ArrayList<>();

    Round(Transaction snapshot) {
        this.snapshot = snapshot;
    }

    /** One that is never written, for reading through overlays outside the deriver. */
    public static Round forReading(Transaction snapshot) {
        return new Round(snapshot);
    }

    /** The store as it was before this round, for reading. */
    public Transaction snapshot() {
        return snapshot;
    }

    /** The round's one overlay of a type. */
    public <T extends Overlay> T overlay(Class<T> type, Supplier<T> create) {
        return type.cast(overlays.computeIfAbsent(type, _ -> create.get()));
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
     * Runs a step inside the commit, after all else, in a round of its own whose snapshot may be written to. That is for
     * removing things, which the rest of this round can then still count on.
     */
    public void afterwards(Consumer<Round> step) {
        afterwards.add(step);
    }

    void write(Transaction tx, Instant now) {
        overlays.values().forEach(overlay -> overlay.write(tx));
        EventLog.append(tx, events, now);
        for (Consumer<Round> step : afterwards) {
            var last = new Round(tx);
            step.accept(last);
            last.write(tx, now);
        }
    }
}
