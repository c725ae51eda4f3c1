package io.mailweir.core.db;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.mailweir.core.threads.Pool;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** Some connections, with as many threads to run transactions on them. */
final class Connections implements AutoCloseable {
    private static final int MAX_SHARING_A_COMMIT = 128;

    private final Dialect dialect;
    private final boolean writes;
    private final Runnable onOutage;
    private final HikariDataSource source;
    private final Pool threads;
    private final Map<Connection, Statements> prepared = new ConcurrentHashMap<>();
    private final Queue<Request<?>> sharing = new ConcurrentLinkedQueue<>();

    /** @param onOutage runs after each transaction that has found the store unavailable */
    Connections(String name, Dialect dialect, boolean writes, Runnable onOutage) {
        HikariConfig config = writes ? dialect.writers() : dialect.readers();
        this.writes = writes;
        this.onOutage = onOutage;
        config.setPoolName(name);
        config.setConnectionTimeout(5_000);
        this.dialect = dialect;
        this.source = new HikariDataSource(config);
        this.threads = new Pool(name, config.getMaximumPoolSize());
    }

    <T> T alone(Function<Transaction, T> work) {
        var request = new Request<>(work);
        threads.execute(() -> {
            if (request.take()) {
                commit(List.of(request));
            }
        });
        return request.await();
    }

    <T> T here(Function<Transaction, T> work) {
        var request = new Request<>(work);
        commit(List.of(request));
        return Pool.result(request.result);
    }

    /** Whichever thread is free next takes everything that has gathered, so that one flush to disk serves it all. */
    <T> T shared(Function<Transaction, T> work) {
        var request = new Request<>(work);
        sharing.add(request);
        threads.execute(() -> {
            List<Request<?>> group = new ArrayList<>();
            for (Request<?> next; group.size() < MAX_SHARING_A_COMMIT && (next = sharing.poll()) != null; ) {
                if (next.take()) {
                    group.add(next);
                }
            }
            if (!group.isEmpty()) {
                commit(group);
            }
        });
        return request.await();
    }

    private void commit(List<Request<?>> group) {
        List<Runnable> answers;
        try {
            answers = transact(group);
        } catch (RuntimeException | Error e) {
            boolean hitsAll =
                    e instanceof StoreException failure && failure.reason() == StoreException.Cause.UNAVAILABLE;
            if (hitsAll) {
                onOutage.run();
            }
            for (Request<?> request : group) {
                if (hitsAll || group.size() == 1) {
                    request.result.completeExceptionally(e);
                } else {
                    commit(List.of(request));
                }
            }
            return;
        }
        answers.forEach(Runnable::run);
    }

    private List<Runnable> transact(List<Request<?>> group) {
        try (Connection connection = source.getConnection()) {
            connection.setAutoCommit(false);
            Statements statements = statementsOf(connection.unwrap(Connection.class));
            try {
                var transaction = new Transaction(statements, dialect);
                dialect.begin(transaction, writes);
                List<Runnable> answers =
                        group.stream().map(request -> request.run(transaction)).toList();
                statements.endTransaction();
                connection.commit();
                return answers;
            } catch (SQLException | RuntimeException | Error e) {
                undo(connection, statements, e);
                throw e;
            }
        } catch (SQLException e) {
            throw new StoreException(dialect, e);
        }
    }

    /** The pool has seen none of the statements, and would commit them. SQLite may have rolled back behind its driver's back. */
    private void undo(Connection pooled, Statements statements, Throwable cause) throws SQLException {
        boolean trusted = false;
        try {
            if (!(cause instanceof SQLException || cause instanceof StoreException)) {
                pooled.rollback();
                statements.endTransaction();
                trusted = true;
            }
        } finally {
            if (!trusted) {
                statements.connection().close();
                source.evictConnection(pooled);
            }
        }
    }

    private Statements statementsOf(Connection connection) throws SQLException {
        if (!prepared.containsKey(connection)) {
            for (Connection other : List.copyOf(prepared.keySet())) {
                if (other.isClosed()) {
                    prepared.remove(other);
                }
            }
        }
        return prepared.computeIfAbsent(connection, Statements::new);
    }

    /** Has each connection replaced once it is free. */
    void renew() {
        source.getHikariPoolMXBean().softEvictConnections();
    }

    @Override
    public void close() {
        threads.close();
        source.close();
    }

    /** Work that a caller waits for. Either a thread takes it or the caller gives up on it, never both. */
    private static final class Request<T> {
        private final Function<Transaction, T> work;
        private final AtomicBoolean taken = new AtomicBoolean();
        private final CompletableFuture<T> result = new CompletableFuture<>();

        Request(Function<Transaction, T> work) {
            this.work = work;
        }

        boolean take() {
            return taken.compareAndSet(false, true);
        }

        /** Does the work, and returns what tells the caller once it is committed. */
        Runnable run(Transaction transaction) {
            T value = work.apply(transaction);
            return () -> result.complete(value);
        }

        T await() {
            try {
                return result.get(Database.LOCK_WAIT.toMillis(), TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (ExecutionException | TimeoutException e) {
                // Both are told apart below.
            }
            if (take()) {
                throw new StoreException(StoreException.Cause.UNAVAILABLE, "it is too busy to begin a transaction");
            }
            return Pool.result(result);
        }
    }
}
