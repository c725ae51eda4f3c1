package io.mailweir.core.db;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import io.mailweir.core.net.Url;
import java.io.Closeable;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** A server that several nodes share. */
final class Postgresql extends Dialect {
    private final String location;
    private final String jdbcUrl;
    private final Properties properties = new Properties();

    Postgresql(String url) {
        Url parsed = Url.parse(url, "postgresql", "postgres");
        URI uri = parsed.uri();
        if (uri.getRawPath().length() < 2) {
            throw new IllegalArgumentException(
                    "the URL names no database, as postgresql://user:secret@host/mailweir does");
        }
        location = uri.getRawAuthority() + uri.getRawPath();
        jdbcUrl = "jdbc:postgresql://" + location + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
        if (parsed.user() != null) {
            properties.setProperty("user", parsed.user());
        }
        if (parsed.password() != null) {
            properties.setProperty("password", parsed.password());
        }
        properties.setProperty("ApplicationName", "mailweir");
        properties.setProperty("connectTimeout", "5");
        properties.setProperty("socketTimeout", "120");
        properties.setProperty("logServerErrorDetail", "false"); // the detail quotes the mail
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public String skipLocked() {
        return " FOR UPDATE SKIP LOCKED";
    }

    @Override
    public String forShare() {
        return " FOR SHARE";
    }

    @Override
    public FullText fullText() {
        return FullText.TSVECTOR;
    }

    @Override
    public void check() {
        try {
            DriverManager.getConnection(jdbcUrl, properties).close();
        } catch (SQLException e) {
            throw cannotOpen(e);
        }
    }

    @Override
    String name() {
        return "postgresql";
    }

    @Override
    Closeable occupy() {
        return () -> {};
    }

    @Override
    Connection connect(boolean writes) throws SQLException {
        var own = (Properties) properties.clone();
        own.remove("socketTimeout");
        own.setProperty("ApplicationName", "mailweir copy");
        own.setProperty("reWriteBatchedInserts", "true");
        Connection connection = DriverManager.getConnection(jdbcUrl, own);
        connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        connection.setAutoCommit(false);
        return connection;
    }

    @Override
    List<String> tables(Transaction tx) {
        return tx.list(
                "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()", row -> row.text("tablename"));
    }

    @Override
    Map<String, Long> lastIds(Transaction tx) {
        return tx.map("""
        SELECT left(sequencename, -length('_id_seq')) AS name, last_value FROM pg_sequences
        WHERE schemaname = current_schema()
        """, row -> Map.entry(row.text("name"), row.number("last_value")));
    }

    /** SQLite keeps no count for a table whose ids may be used again. */
    @Override
    void continueIds(Transaction tx, Map<String, Long> lastIds) {
        lastIds(tx).keySet().stream()
                .filter(tables(tx)::contains)
                .forEach(table -> tx.number(
                        "SELECT setval('%1$s_id_seq', greatest(max(id), ?) + 1, FALSE) AS n FROM %1$s".formatted(table),
                        lastIds.getOrDefault(table, 0L)));
    }

    /** Ends the transactions in which a node has stopped. The server's own timeout misses one in the middle of a batch. */
    @Override
    void tend(Connections readers) {
        readers.here(tx -> tx.number("""
        SELECT count(pg_terminate_backend(pid)) AS n FROM pg_stat_activity
        WHERE application_name = 'mailweir' AND datname = current_database() AND usename = current_user
          AND backend_xid IS NOT NULL AND wait_event_type = 'Client' AND state_change < now() - INTERVAL '6 seconds'
        """));
    }

    @Override
    HikariConfig readers() {
        HikariConfig config = connections();
        config.setReadOnly(true);
        config.setConnectionInitSql("SET default_transaction_isolation = 'repeatable read'");
        return config;
    }

    /** A commit must reach the disk whatever the server's default is, and a paused node must lose its locks. */
    @Override
    HikariConfig writers() {
        HikariConfig config = connections();
        config.setConnectionInitSql("""
                SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
                SET default_transaction_isolation = 'read committed';
                SET lock_timeout = %1$d;
                SET idle_in_transaction_session_timeout = %1$d
                """.formatted(Database.LOCK_WAIT.toMillis()));
        return config;
    }

    private HikariConfig connections() {
        var config = new HikariConfig();
        config.setJdbcUrl(jdbcUrl);
        config.setDataSourceProperties(properties);
        config.setMaximumPoolSize(4);
        return config;
    }

    @Override
    StoreException.Cause causeOf(SQLException error) {
        String state = requireNonNullElse(error.getSQLState(), "");
        if (state.equals("53100")) {
            return StoreException.Cause.FULL;
        }
        // Data exception, integrity constraint, limit exceeded, raised by a trigger.
        return Stream.of("22", "23", "54", "P0").anyMatch(state::startsWith)
                ? StoreException.Cause.STATEMENT
                : StoreException.Cause.UNAVAILABLE;
    }

    @Override
    String cure() {
        return "check store.url, and that the server runs";
    }

    @Override
    public String toString() {
        return "PostgreSQL at " + location;
    }
}
