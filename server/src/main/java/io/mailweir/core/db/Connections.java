package io.mailweir.core.db;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.mailweir.core.threads.Pool;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Some connections, with as many threads to run transactions on them. */
final class Connections implements AutoCloseable {
    private static final int MAX_SHARING_A_COMMIT = 128;
    /** With two committers, one commit can wait for a lock or the disk while the next is written. More would only make the sets smaller. */
    private static final int MAX_COMMITTERS = 2;

    private final Dialect dialect;
    private final boolean writes;
    private final Runnable onOutage;
    private final HikariDataSource source;
    private final Pool threads;
    private final Map<Connection, Statements> prepared = new ConcurrentHashMap<>();
    private final Queue<Request<?, ?>> sharing = new ConcurrentLinkedQueue<>();
    /** The threads that are taking from {@link #sharing}, or are about to. */
    private final AtomicInteger committers = new AtomicInteger();

    private volatile boolean closing;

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

    /** The writer for work that has nothing in common with that of other callers. */
    static <T> SetWriter<Function<Transaction, T>, T> oneByOne() {
        return (tx, works) -> works.stream().map(work -> work.apply(tx)).toList();
    }

    <T> T alone(Function<Transaction, T> work) {
        return start(work).get();
    }

    <T> Supplier<T> start(Function<Transaction, T> work) {
        var request = new Request<>(Connections.<T>oneByOne(), work);
        threads.execute(() -> {
            if (request.take()) {
                commit(List.of(request));
            }
        });
        return request::await;
    }

    <T> T here(Function<Transaction, T> work) {
        var request = new Request<>(Connections.<T>oneByOne(), work);
        commit(List.of(request));
        return Pool.result(request.result);
    }

    /** The next commit takes everything that has gathered, so that one flush to disk serves it all. */
    <I, T> T shared(SetWriter<I, T> writer, I item) {
        var request = new Request<>(writer, item);
        sharing.add(request);
        callCommitter();
        return request.await();
    }

    private void callCommitter() {
        int most = Math.min(MAX_COMMITTERS, source.getMaximumPoolSize());
        if (committers.getAndUpdate(count -> Math.min(count + 1, most)) < most) {
            threads.execute(this::commitGathered);
        }
    }

    /** Commits once and then queues up anew, so that work which commits alone gets its turn. */
    private void commitGathered() {
        try {
            commitNextGroup();
        } finally {
            committers.decrementAndGet();
            if (!sharing.isEmpty() && !closing) {
                callCommitter();
            }
        }
    }

    private void commitNextGroup() {
        List<Request<?, ?>> group = new ArrayList<>();
        for (Request<?, ?> next; group.size() < MAX_SHARING_A_COMMIT && (next = sharing.poll()) != null; ) {
            if (next.take()) {
                group.add(next);
            }
        }
        if (!group.isEmpty()) {
            commit(group);
        }
    }

    private void commit(List<Request<?, ?>> group) {
        List<Runnable> answers;
        try {
            answers = transact(group);
        } catch (RuntimeException | Error e) {
            boolean hitsAll =
                    e instanceof StoreException failure && failure.reason() == StoreException.Cause.UNAVAILABLE;
            if (hitsAll) {
                onOutage.run();
            }
            for (Request<?, ?> request : group) {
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

    private List<Runnable> transact(List<Request<?, ?>> group) {
        try (Connection connection = source.getConnection()) {
            connection.setAutoCommit(false);
            Statements statements = statementsOf(connection.unwrap(Connection.class));
            try {
                var transaction = new Transaction(statements, dialect);
                dialect.begin(transaction, writes);
                Map<SetWriter<?, ?>, List<Request<?, ?>>> byWriter = group.stream()
                        .collect(Collectors.groupingBy(
                                request -> request.writer, LinkedHashMap::new, Collectors.toList()));
                List<Runnable> answers = byWriter.values().stream()
                        .map(set -> set.getFirst().runWith(transaction, set))
                        .toList();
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
        closing = true;
        threads.close();
        while (!sharing.isEmpty()) {
            commitNextGroup();
        }
        source.close();
    }

    /** Work that a caller waits for. Either a thread takes it or the caller gives up on it, never both. */
    private static final class Request<I, T> {
        private final SetWriter<I, T> writer;
        private final I item;
        private final AtomicBoolean taken = new AtomicBoolean();
        private final CompletableFuture<T> result = new CompletableFuture<>();

        Request(SetWriter<I, T> writer, I item) {
            this.writer = writer;
            this.item = item;
        }

        boolean take() {
            return taken.compareAndSet(false, true);
        }

        /** Writes the requests that have this one's writer, and returns what tells their callers once it is committed. */
        @SuppressWarnings("unchecked") // one writer has one type of item, and one of result
        Runnable runWith(Transaction transaction, List<Request<?, ?>> sameWriter) {
            List<Request<I, T>> set =
                    sameWriter.stream().map(request -> (Request<I, T>) request).toList();
            List<T> results = writer.write(
                    transaction, set.stream().map(request -> request.item).toList());
            return () -> IntStream.range(0, set.size())
                    .forEach(i -> set.get(i).result.complete(results.get(i)));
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
