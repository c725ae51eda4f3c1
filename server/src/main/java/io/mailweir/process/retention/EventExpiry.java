package io.mailweir.process.retention;

import io.mailweir.core.db.Cursors;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.events.EventLog;
import io.mailweir.core.jobs.Jobs;
import io.mailweir.process.queue.Callbacks;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** One pass over the events before a time. One that a job has yet to deliver leaves the log too, and its row stays for that job. */
final class EventExpiry {
    private static final int PAGE = 500;

    private final Database database;
    private final Callbacks callbacks;
    private final List<String> followers;
    private final Instant before;
    private long position;

    EventExpiry(Database database, Callbacks callbacks, List<String> followers, Instant before) {
        this.database = database;
        this.callbacks = callbacks;
        this.followers = followers;
        this.before = before;
    }

    /** Expires a page, and returns whether there was one. */
    boolean step() {
        List<Long> old = database.read(this::nextPage);
        if (old.isEmpty()) {
            return false;
        }
        position = old.getLast();
        return database.write(tx -> {
            Set<String> needed =
                    Jobs.keysInUse(tx, old.stream().map(Callbacks::jobKey).toList());
            EventLog.expire(
                    tx,
                    old.getLast(),
                    old.stream()
                            .filter(number -> !needed.contains(Callbacks.jobKey(number)))
                            .toList());
            return true;
        });
    }

    private List<Long> nextPage(ReadTransaction tx) {
        long handedOut = followers.stream()
                .mapToLong(name -> Cursors.position(tx, name))
                .reduce(callbacks.handedOut(tx), Math::min);
        return EventLog.after(tx, position, PAGE).stream()
                .takeWhile(event -> event.at().isBefore(before) && event.number() <= handedOut)
                .map(EventLog.Head::number)
                .toList();
    }
}
