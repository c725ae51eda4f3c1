package io.mailweir.core.db;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/**
 * Chooses one node for a duty, for as long as that node keeps asking. It only saves doubled work: a node can be paused
 * past its lease, so safety must rest on something else.
 */
public final class Lease {
    private static final Duration TERM = Duration.ofSeconds(6);

    private final Database database;
    private final Clock clock;
    private final String name;
    private final String holder = UUID.randomUUID().toString();
    private Instant renewedAt = Instant.EPOCH;

    public Lease(Database database, Clock clock, String name) {
        this.database = database;
        this.clock = clock;
        this.name = name;
    }

    /** Takes or renews the lease if it can. For one thread. */
    public boolean hold() {
        Instant now = clock.instant();
        if (!database.dialect().isShared()
                || Duration.between(renewedAt, now).abs().compareTo(TERM.dividedBy(3)) < 0) {
            return true;
        }
        // A term that ends too far ahead was granted before the clock was set back.
        int taken =
                database.write(tx -> tx.update("""
                INSERT INTO leases (name, holder, ends_at) VALUES (?, ?, ?)
                ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, ends_at = excluded.ends_at
                WHERE leases.holder = excluded.holder OR leases.ends_at NOT BETWEEN ? AND ?
                """, name, holder, now.plus(TERM), now, now.plus(TERM.multipliedBy(3))));
        renewedAt = taken == 1 ? now : Instant.EPOCH;
        return taken == 1;
    }

    public void release() {
        database.write(tx -> tx.update("DELETE FROM leases WHERE name = ? AND holder = ?", name, holder));
    }
}
