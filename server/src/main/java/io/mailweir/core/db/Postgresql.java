package io.mailweir.core.db;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import io.mailweir.core.Failure;
import io.mailweir.core.Url;
import java.io.Closeable;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** A server that several nodes share. */
final class Postgresql extends Dialect {
    /** The advisory lock that a copy holds on its target. */
    private static final long COPY_LOCK = 0x6d61696c77656972L;

    /**
     * Every frequent query has an index. Without this, a plan that was made while a table was small goes on reading all of it until the
     * server next analyses it. The price that this puts on a plan which must scan would in turn make the server compile it.
     */
    private static final String USE_INDEXES =
            "set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)";

    private static final String READ_ONE_SNAPSHOT = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ";
    private static final String BEGIN_READING = READ_ONE_SNAPSHOT + "; SELECT " + USE_INDEXES;

    /** A commit must reach the disk whatever the server's default is, and a paused node must lose its locks. */
    private static final String BEGIN_WRITING = """
            SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
            SELECT %2$s, set_config('lock_timeout', '%1$d', true), set_config('idle_in_transaction_session_timeout', '%1$d', true),
                   CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END
            """.formatted(Database.LOCK_WAIT.toMillis(), USE_INDEXES);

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
        properties.setProperty("targetServerType", "primary");
        properties.setProperty("connectTimeout", "5");
        properties.setProperty("reWriteBatchedInserts", "true");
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
            // A pooler names a process of its own. Before version 1.21, PgBouncer loses a prepared statement with its
            // transaction.
            if (tx.number("SELECT pg_backend_pid() AS n")
                    != connection.unwrap(PGConnection.class).getBackendPID()) {
                properties.setProperty("prepareThreshold", "0");
            }
        }
        return () -> {};
    }

    @Override
    Connection connect(boolean writes) throws SQLException {
        var own = (Properties) properties.clone();
        own.remove("socketTimeout");
        own.setProperty("ApplicationName", "mailweir copy");

        Connection connection = DriverManager.getConnection(jdbcUrl, own);
        connection.setAutoCommit(false);
        var tx = new Transaction(new Statements(connection), this);
        tx.runAll(READ_ONE_SNAPSHOT);
        if (writes) {
            tx.exists("SELECT pg_advisory_xact_lock(?)", COPY_LOCK);
        }
        return connection;
    }

    @Override
    List<String> tables(ReadTransaction tx) {
        return tx.list(
                "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()", row -> row.text("tablename"));
    }

    @Override
    Map<String, Long> lastIds(ReadTransaction tx) {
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

        return config;
    }

    @Override
    HikariConfig writers() {
        return connections();
    }

    /** Nothing is set for a whole connection, since behind a pooler each transaction may get another. */
    @Override
    void begin(Transaction tx, boolean writes) {
        tx.runAll(writes ? BEGIN_WRITING : BEGIN_READING);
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
        return "check store.url, and that the server runs and is no standby";
    }

    @Override
    public String toString() {
        return "PostgreSQL at " + location;
    }
}
