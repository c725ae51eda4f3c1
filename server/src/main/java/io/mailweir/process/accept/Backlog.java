package io.mailweir.process.accept;

import io.mailweir.core.db.Database;
import io.mailweir.core.derive.Inbox;
import io.mailweir.core.derive.Lane;
import io.mailweir.core.threads.Loop;
import io.mailweir.core.threads.Signal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches whether so much live mail waits to be processed that no more should be taken. It waits on disk, not in memory. */
public final class Backlog {
    public static final int DEFAULT_LIMIT = 1_000_000;

    private static final Logger LOG = LoggerFactory.getLogger(Backlog.class);
    private static final List<Lane> LIVE = List.of(Lane.RED, Lane.AMBER, Lane.GREEN);

    private final Database database;
    private final IntSupplier limit;
    private volatile boolean full;

    public Backlog(Database database, IntSupplier limit) {
        this.database = database;
        this.limit = limit;
    }

    /** Counting for each mail would cost more than storing it, so the limit can be passed by a second's intake. */
    public Loop watcher() {
        return new Loop("backlog", new Signal(), Duration.ofSeconds(1), () -> {
            boolean wasFull = full;
            full = database.read(tx -> LIVE.stream()
                            .mapToLong(lane -> Inbox.sizeOf(tx, lane))
                            .sum())
                    >= limit.getAsInt();
            if (full != wasFull) {
                LOG.warn("{}", warning().orElse("the backlog is below max_backlog, so mail is taken again"));
            }
            return false;
        });
    }

    /** Why no mail is taken now. */
    public Optional<String> warning() {
        return full
                ? Optional.of(
                        limit.getAsInt()
                                + " or more mails wait to be processed, so senders are told to try later; wait, or raise max_backlog")
                : Optional.empty();
    }
}
