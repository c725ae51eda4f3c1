package io.mailweir.core.db;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import io.mailweir.core.Failure;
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
    /** The advisory lock that a copy holds on its target. */
    private static final long COPY_LOCK = 0x6d61696c77656972L;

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
            occupy();
        } catch (SQLException e) {
            throw cannotOpen(e);
        }
    }

    @Override
    String name() {
        return "postgresql";
    }

    @Override
    Closeable occupy() throws SQLException {
        try (Connection connection = DriverManager.getConnection(jdbcUrl, properties)) {
            var tx = new Transaction(new Statements(connection), this);
            if (!tx.exists("SELECT 1 WHERE current_setting('server_encoding') = 'UTF8'")) {
                throw new Failure(this + " is not in UTF-8; create the database with ENCODING 'UTF8'");
            }
            if (!tx.exists("SELECT 1 WHERE pg_try_advisory_xact_lock_shared(?)", COPY_LOCK)) {
                throw new Failure(this + " is being filled by restore or copy-store; wait until that has ended");
            }
        }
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
        if (writes) {
            new Transaction(new Statements(connection), this).exists("SELECT pg_advisory_xact_lock(?)", COPY_LOCK);
        }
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
                        "SELECT setval('%1$s_id_seq', greatest(last, 1), last > 0) AS n FROM (SELECT greatest(max(id), ?) AS last FROM %1$s) AS ids"
                                .formatted(table),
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
