package io.mailweir.core.db;

import io.mailweir.core.Failure;
import io.mailweir.core.threads.Loop;
import io.mailweir.core.threads.Pool;
import io.mailweir.core.threads.Signal;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The store. Each method runs its work in one transaction and throws a {@link StoreException} when that fails. */
public final class Database implements AutoCloseable {
    public static final List<Table> TABLES = List.of(
            Table.impersonal("leases", Table.Retention.TRANSIENT), Table.impersonal("cursors", Table.Retention.KEPT));

    /** Another process has the store to itself. */
    public static final class Occupied extends Failure {
        Occupied(String message) {
            super(message);
        }
    }

    /** How long work waits for its turn, and a statement for a lock. */
    static final Duration LOCK_WAIT = Duration.ofSeconds(10);

    private final Dialect dialect;
    private final Closeable occupation;
    private final Connections writers;
    private final Connections readers;
    private final Pool upkeep = new Pool("store-upkeep", 1);

    private Database(Dialect dialect, Closeable occupation) throws SQLException {
        this.dialect = dialect;
        this.occupation = occupation;
        Migrations.bringUpToDate(dialect);
        this.readers = new Connections("store-read", dialect, false, () -> {});
        // After a failover the old server may still answer readers, with data that no longer changes.
        this.writers = new Connections("store-write", dialect, true, dialect.isShared() ? readers::renew : () -> {});
    }

    /** Opens the store, and creates or migrates its tables. */
    public static Database open(Dialect dialect) {
        try {
            Closeable occupation = dialect.occupy();
            try {
                return new Database(dialect, occupation);
            } catch (SQLException | RuntimeException e) {
                occupation.close();
                throw e;
            }
        } catch (Failure e) {
            throw e;
        } catch (IOException | SQLException | RuntimeException e) {
            throw dialect.cannotOpen(e);
        }
    }

    public Dialect dialect() {
        return dialect;
    }

    /** Reads from one snapshot. Keep it short: on SQLite a reader holds up checkpoints. */
    public <T> T read(Function<ReadTransaction, T> work) {
        return readers.alone(work::apply);
    }

    /** Like {@link #read}, for a platform thread and a read so small that handing it to another would cost more. */
    public <T> T readHere(Function<ReadTransaction, T> work) {
        return Thread.currentThread().isVirtual() ? read(work) : readers.here(work::apply);
    }

    /** Returns once the work is on disk. */
    public <T> T write(Function<Transaction, T> work) {
        return writers.alone(work);
    }

    /** Like {@link #write}, but returns at once. The supplier waits until the work is on disk, and gives its result. */
    public <T> Supplier<T> startWrite(Function<Transaction, T> work) {
        return writers.start(work);
    }

    /**
     * Like {@link #write}, but shares its commit with other callers. The work runs again when one of those fails, so
     * it must change nothing outside the store.
     */
    public <T> T writeShared(Function<Transaction, T> work) {
        return writers.shared(Connections.oneByOne(), work);
    }

    /** Like {@link #writeShared}, and the items that concurrent callers hand to the same writer are written as one set. */
    public <I, T> T writeTogether(SetWriter<I, T> writer, I item) {
        return writers.shared(writer, item);
    }

    /** Throws unless a write gets to the disk, which a standby or a full disk refuses while reading still works. */
    public void requireWritable() {
        writeShared(
                tx -> tx.update(
                        "INSERT INTO leases (name, holder, ends_at) VALUES ('readiness', '', 0) ON CONFLICT (name) DO UPDATE SET ends_at = leases.ends_at + 1"));
    }

    /** Does in the background what would else hold up a writer. */
    public Loop tender() {
        return new Loop("store-tender", new Signal(), Loop.POLL, () -> {
            try {
                dialect.tend(readers);
            } catch (SQLException e) {
                throw new StoreException(dialect, e);
            }
            return false;
        });
    }

    /** Gives some unused space back to the disk, and returns whether there is more. */
    public boolean giveSpaceBack() {
        try {
            return dialect.shrink(writers);
        } catch (SQLException e) {
            throw new StoreException(dialect, e);
        }
    }

    /** Removes what the store's files still hold of deleted rows, as far as that is up to us. Returns whether none can be left. */
    public boolean wipe(boolean thoroughly) {
        return upkeep.call(() -> {
            try {
                return dialect.wipe(thoroughly);
            } catch (SQLException e) {
                throw new StoreException(dialect, e);
            }
        });
    }

    @Override
    public void close() throws IOException {
        upkeep.close();
        readers.close();
        writers.close();
        occupation.close();
    }
}
