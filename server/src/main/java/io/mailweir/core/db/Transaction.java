package io.mailweir.core.db;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An open transaction that can write. */
public final class Transaction extends ReadTransaction {
    private static final int MAX_ROWS_AN_INSERT = 32;

    Transaction(Statements statements, Dialect dialect) {
        super(statements, dialect);
    }

    /** Runs a statement and returns how many rows it changed. */
    public int update(String sql, @Nullable Object... arguments) {
        try {
            return bind(sql, arguments).executeUpdate();
        } catch (SQLException e) {
            throw new StoreException(dialect(), e);
        }
    }

    /** Runs a statement whose last parameter is a list of any length, written {@code IN (?)}. The arguments are its other parameters. */
    public void updateIn(String sql, Collection<?> keys, Object... arguments) {
        forEachPage(sql, keys, arguments, this::update);
    }

    /**
     * Runs a statement once for each item, in one exchange with the server. PostgreSQL's driver joins the runs of an INSERT into one, so
     * no two items of an {@code ON CONFLICT DO UPDATE} may have the same key.
     */
    public <T> void updateEach(String sql, Collection<T> items, Function<T, @Nullable Object[]> arguments) {
        try {
            PreparedStatement batch = null;
            for (T item : items) {
                batch = bind(sql, arguments.apply(item));
                batch.addBatch();
            }
            if (batch != null) {
                batch.executeBatch();
            }
        } catch (SQLException e) {
            throw new StoreException(dialect(), e);
        }
    }

    /**
     * Inserts a row for each item, and returns what the statement's RETURNING gives, in no fixed order. The statement has {@code VALUES (?)}
     * for all the rows. Ids are given out in the order of the items.
     */
    public <T, R> List<R> insertAll(
            String sql, List<T> items, Function<T, @Nullable Object[]> columns, Row.Mapper<R> returned) {
        List<R> results = new ArrayList<>();
        for (int from = 0; from < items.size(); from += MAX_ROWS_AN_INSERT) {
            List<T> page = items.subList(from, Math.min(items.size(), from + MAX_ROWS_AN_INSERT));
            List<@Nullable Object> values = new ArrayList<>();
            page.forEach(item -> Collections.addAll(values, columns.apply(item)));
            String row = "(?" + ",?".repeat(values.size() / page.size() - 1) + ")";
            results.addAll(list(
                    sql.replace("VALUES (?)", "VALUES " + row + ("," + row).repeat(page.size() - 1)),
                    returned,
                    values.toArray()));
        }
        return results;
    }

    /** The arguments of one item, for {@link #updateEach} and {@link #insertAll}. */
    public static @Nullable Object[] values(@Nullable Object... values) {
        return values;
    }

    /** Runs a statement to its end, whatever rows it gives. */
    void execute(String sql) {
        try (var statement = statements.connection().createStatement()) {
            statement.executeUpdate(sql);
        } catch (SQLException e) {
            throw new StoreException(dialect(), e);
        }
    }

    /** Runs several statements in one exchange with the server, whatever rows they give. */
    void runAll(String sql) {
        try {
            statements.of(sql).execute();
        } catch (SQLException e) {
            throw new StoreException(dialect(), e);
        }
    }
}
