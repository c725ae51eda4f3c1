package io.mailweir.process.queue;

import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.events.EventLog;
import io.mailweir.process.facts.Flags;
import java.util.List;
import java.util.Objects;

/** Finds the mail that the application has reported as answered, by following the event log. */
public record Answers(List<Long> messageIds, long position) {
    private static final int EVENTS_A_PAGE = 1_000;

    /** The answered mail that the next events are about. The position stays where it is when there are no more events. */
    public static Answers after(ReadTransaction tx, long position) {
        List<EventLog.Head> events = EventLog.after(tx, position, EVENTS_A_PAGE);
        List<Long> changed = events.stream()
                .map(EventLog.Head::cause)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        return new Answers(
                Flags.answered(tx, changed),
                events.isEmpty() ? position : events.getLast().number());
    }
}
