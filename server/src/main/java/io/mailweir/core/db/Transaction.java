package io.mailweir.core.db;

import io.mailweir.api.Term;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An open transaction.  */
public final class Transaction {
    private static final int MAX_KEYS_A_STATEMENT = 500;

    private final Statements statements;
    private final Dialect dialect;

    Transaction(Statements statements, Dialect dialect) {
        this.statements = statements;
        this.dialect = dialect;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** Runs a statement and returns how many rows it changed. */
    public int update(String sql, @Nullable Object... arguments) {
        try {
            return bind(sql, arguments).executeUpdate();
        } catch (SQLException e) {
            throw new StoreException(dialect, e);
        }
    }

    /** Runs a statement to its end, whatever rows it gives. */
    void execute(String sql) {
        try (var statement = statements.connection().createStatement()) {
            statement.executeUpdate(sql);
        } catch (SQLException e) {
            throw new StoreException(dialect, e);
        }
    }

    /** Runs several statements in one exchange with the server, whatever rows they give. */
    void runAll(String sql) {
        try {
            statements.of(sql).execute();
        } catch (SQLException e) {
            throw new StoreException(dialect, e);
        }
    }

    /** Runs a statement once for each item, in one exchange with the server. */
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
            throw new StoreException(dialect, e);
        }
    }

    /** The arguments of one run of {@link #updateEach}. */
    public static @Nullable Object[] values(@Nullable Object... values) {
        return values;
    }

    /** A pattern for LIKE that matches at least every text in lower case which holds this one, also inside JSON. */
    public static String roughly(String text) {
        return "%" + text.replaceAll("[^a-z0-9@.-]+", "%") + "%";
    }

    public <T> List<T> list(String sql, Row.Mapper<T> mapper, @Nullable Object... arguments) {
        try (ResultSet result = bind(sql, arguments).executeQuery()) {
            List<T> items = new ArrayList<>();
            var row = new Row(result);
            while (result.next()) {
                items.add(mapper.map(row));
            }
            return items;
        } catch (SQLException e) {
            throw new StoreException(dialect, e);
        }
    }

    /** Runs a query whose last parameter is a list of any length, written {@code IN (?)}. The arguments are the others. */
    public <T> List<T> listIn(String sql, Row.Mapper<T> mapper, List<?> keys, Object... arguments) {
        List<T> items = new ArrayList<>();
        for (int from = 0; from < keys.size(); from += MAX_KEYS_A_STATEMENT) {
            List<?> some = keys.subList(from, Math.min(keys.size(), from + MAX_KEYS_A_STATEMENT));
            items.addAll(list(
                    sql.replace("IN (?)", "IN (?" + ",?".repeat(some.size() - 1) + ")"),
                    mapper,
                    Stream.concat(Stream.of(arguments), some.stream()).toArray()));
        }
        return items;
    }

    public <K, V> Map<K, V> map(String sql, Row.Mapper<Map.Entry<K, V>> mapper, @Nullable Object... arguments) {
        return list(sql, mapper, arguments).stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public <T> Optional<T> first(String sql, Row.Mapper<T> mapper, @Nullable Object... arguments) {
        List<T> items = list(sql, mapper, arguments);
        return items.isEmpty() ? Optional.empty() : Optional.of(items.getFirst());
    }

    /** The result of a query that gives one number, in a column named {@code n}. */
    public long number(String sql, @Nullable Object... arguments) {
        return list(sql, row -> row.number("n"), arguments).getFirst();
    }

    public boolean exists(String sql, @Nullable Object... arguments) {
        return !list(sql, _ -> true, arguments).isEmpty();
    }

    private PreparedStatement bind(String sql, @Nullable Object[] arguments) throws SQLException {
        PreparedStatement statement = statements.of(sql);
        for (int i = 0; i < arguments.length; i++) {
            statement.setObject(i + 1, stored(arguments[i]));
        }
        return statement;
    }

    private static @Nullable Object stored(@Nullable Object value) {
        return switch (value) {
            case null -> null;
            case Instant time -> time.getEpochSecond() * 1_000_000 + time.get(ChronoField.MICRO_OF_SECOND);
            case Term term -> term.id();
            case String text -> text.replace('\0', '\uFFFD'); // PostgreSQL's text holds no NUL
            default -> value;
        };
    }
}
