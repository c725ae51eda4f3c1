package io.mailweir.core.db;

import io.mailweir.core.Failure;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/** Copies a whole store, as it is at one moment, into one that was never used. Either may be of any kind. */
public final class Copy {
    /** These are not data. The search index has another form in each kind of database. */
    private static final Set<String> LEFT_OUT = Set.of(Migrations.TABLE, "leases", "search");

    private static final int ROWS_A_FETCH = 100;
    private static final int ROWS_A_BATCH = 1_000;
    private static final int BYTES_A_BATCH = 4 << 20;

    private final Connection source;
    private final Connection target;

    private Copy(Connection source, Connection target) {
        this.source = source;
        this.target = target;
    }

    /**
     * Copies all or nothing, and leaves the source as it is. The target gets the source's version, and is migrated when it is opened.
     *
     * @param finish runs last, inside the source's snapshot and the target's transaction
     */
    public static <T> T all(Dialect from, Dialect to, BiFunction<Transaction, Transaction, T> finish) {
        try (Connection source = from.connect(false)) {
            var reading = new Transaction(new Statements(source), from);
            String version = Migrations.versionOf(reading);
            try (Closeable _ = to.occupy()) {
                requireUnused(to);
                Migrations.apply(to, version);
                try (Connection target = to.connect(true)) {
                    var writing = new Transaction(new Statements(target), to);
                    if (!Migrations.versionOf(writing).equals(version)) {
                        throw inUse(to);
                    }
                    new Copy(source, target).tables(reading, writing);
                    T result = finish.apply(reading, writing);
                    target.commit();
                    return result;
                }
            }
        } catch (IOException | SQLException | StoreException e) {
            throw new Failure(
                    "cannot copy " + from + " to " + to + ": " + Failure.describe(e) + "; mend that, and try again", e);
        }
    }

    /** Like {@link #all}, and makes sure that no service adds to a source of SQLite meanwhile. */
    public static <T> T whileStopped(Dialect from, Dialect to, BiFunction<Transaction, Transaction, T> finish) {
        try {
            from.connect(false).close(); // occupying would create one that is not there
            try (Closeable _ = from.occupy()) {
                return all(from, to, finish);
            }
        } catch (IOException | SQLException e) {
            throw from.cannotOpen(e);
        }
    }

    /** A copy that has failed leaves empty tables, and may be tried again. */
    private static void requireUnused(Dialect store) throws SQLException {
        try (Connection connection = store.connect(false)) {
            var tx = new Transaction(new Statements(connection), store);
            List<String> tables = store.tables(tx);
            if (!tables.isEmpty() && !tables.contains(Migrations.TABLE)) {
                throw new Failure(store + " holds the tables of another program; name an empty database");
            }
            if (tables.contains("engine")
                    && tx.exists(
                            "SELECT 1 FROM engine WHERE revision > 0 OR in_use > 0 UNION ALL SELECT 1 FROM inbox LIMIT 1")) {
                throw inUse(store);
            }
        }
    }

    private static Failure inUse(Dialect store) {
        return new Failure(store
                + " has been used, and was left alone; move it away, or name a new data_dir or an empty database");
    }

    private void tables(Transaction reading, Transaction writing) throws SQLException {
        for (String table : writing.dialect().tables(writing)) {
            if (!LEFT_OUT.contains(table)) {
                writing.update("DELETE FROM " + table);
                rows(table);
            }
        }
        writing.dialect().continueIds(writing, reading.dialect().lastIds(reading));
    }

    /** SQLite has no booleans of its own, so the target says which columns are. */
    private void rows(String table) throws SQLException {
        List<String> columns = new ArrayList<>();
        List<Boolean> booleans = new ArrayList<>();
        try (var query = target.createStatement();
                ResultSet none = query.executeQuery("SELECT * FROM " + table)) {
            ResultSetMetaData form = none.getMetaData();
            for (int i = 1; i <= form.getColumnCount(); i++) {
                columns.add(form.getColumnName(i));
                booleans.add(form.getColumnType(i) == Types.BIT);
            }
        }
        String names = String.join(", ", columns);
        try (var select = source.prepareStatement("SELECT " + names + " FROM " + table);
                var insert = target.prepareStatement("INSERT INTO " + table + " (" + names + ") VALUES (?"
                        + ", ?".repeat(columns.size() - 1) + ")")) {
            select.setFetchSize(ROWS_A_FETCH);
            try (ResultSet row = select.executeQuery()) {
                for (long batched = 0; row.next(); ) {
                    batched += BYTES_A_BATCH / ROWS_A_BATCH + bind(row, booleans, insert);
                    if (batched >= BYTES_A_BATCH) {
                        insert.executeBatch();
                        batched = 0;
                    }
                }
            }
            insert.executeBatch();
        }
    }

    /** Returns about how many bytes the row has. */
    private static long bind(ResultSet row, List<Boolean> booleans, PreparedStatement insert) throws SQLException {
        long size = 0;
        for (int i = 1; i <= booleans.size(); i++) {
            Object value = row.getObject(i);
            insert.setObject(i, value != null && booleans.get(i - 1) ? (Object) row.getBoolean(i) : value);
            size += value instanceof byte[] bytes ? bytes.length : value instanceof String text ? text.length() : 0;
        }
        insert.addBatch();
        return size;
    }
}
