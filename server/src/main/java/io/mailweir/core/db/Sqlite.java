package io.mailweir.core.db;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import io.mailweir.core.Failure;
import io.mailweir.core.Secrets;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** One file, one process and one writer. With WAL and {@code synchronous=FULL}, a commit has reached the disk. */
final class Sqlite extends Dialect {
    private static final long RESERVE_BYTES = 4 << 20;
    private static final int PAGES_A_SHRINKING = 256;

    /** Senders wait meanwhile, for about two seconds. */
    private static final long MAX_BYTES_TO_REWRITE = 128 << 20;

    private final Path folder;
    private final Path file;
    private final SqliteLog log;

    Sqlite(Path file) {
        this.folder = requireNonNull(file.toAbsolutePath().getParent());
        this.file = file;
        this.log = new SqliteLog(file, url());
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public String skipLocked() {
        return "";
    }

    @Override
    public String forShare() {
        return "";
    }

    @Override
    public FullText fullText() {
        return FullText.FTS5;
    }

    @Override
    public void check() {
        if (!Files.notExists(file)) {
            try (Connection connection = DriverManager.getConnection(url() + "?mode=rw");
                    var statement = connection.createStatement()) {
                statement.execute("SELECT count(*) FROM sqlite_schema");
            } catch (SQLException e) {
                throw cannotOpen(e);
            }
            if (folder.toFile().getUsableSpace() < RESERVE_BYTES) {
                throw new Failure("the disk of " + folder + " is full; make room on it");
            }
        }
    }

    /** What the log holds has yet to be copied into the file, where it fills unused pages first. */
    @Override
    public void requireRoom(Transaction tx) {
        long unused = tx.number("SELECT freelist_count * page_size AS n FROM pragma_freelist_count, pragma_page_size");
        long toCopy = Math.max(0, log.size() - unused);
        if (folder.toFile().getUsableSpace() < toCopy + RESERVE_BYTES) {
            throw new StoreException(StoreException.Cause.FULL, "its disk has no room for large mail");
        }
    }

    /** The file gets shorter only when the log is copied into it. A reader that is in the way of that is not waited for. */
    @Override
    boolean shrink(Connections writers) throws SQLException {
        boolean more = writers.alone(tx -> {
            tx.execute("PRAGMA incremental_vacuum(" + PAGES_A_SHRINKING + ")");
            return tx.number("SELECT freelist_count AS n FROM pragma_freelist_count") > 0;
        });
        if (!more) {
            log.empty();
        }
        return more;
    }

    /** Deleted rows are overwritten in the file, and their older versions are in the log until that is emptied. */
    @Override
    boolean wipe(boolean thoroughly) throws SQLException {
        // A page that was rearranged can keep an old row in its unused part. Only writing the file anew removes those.
        boolean rewrites = thoroughly && file.toFile().length() <= MAX_BYTES_TO_REWRITE;
        if (rewrites) {
            try (Connection connection =
                            DriverManager.getConnection(url() + "?busy_timeout=" + Database.LOCK_WAIT.toMillis());
                    var statement = connection.createStatement()) {
                statement.execute("VACUUM");
            }
        }
        long deadline = System.nanoTime() + Database.LOCK_WAIT.toNanos();
        while (!log.empty()) {
            if (System.nanoTime() > deadline) {
                throw new StoreException(
                        StoreException.Cause.UNAVAILABLE, "a long reader keeps deleted rows in its log");
            }
        }
        return rewrites;
    }

    @Override
    void tend(Connections readers) throws SQLException {
        log.copyWhatIsNew();
    }

    @Override
    String name() {
        return "sqlite";
    }

    @Override
    Closeable occupy() throws IOException, SQLException {
        Secrets.createFolder(folder);
        FileChannel lock =
                FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (!tryLock(lock)) {
                throw new Database.Occupied(
                        "another Mailweir is using " + folder + "; stop it, or give this one its own data_dir");
            }
            Secrets.createFile(file, "");
            unpackDriverHere();
            format();
            return lock;
        } catch (IOException | SQLException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    private static boolean tryLock(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException _) {
            return false;
        }
    }

    /** Both settings stay with the file. Giving space back to the disk can be chosen only while the file is empty. */
    private void format() throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection(url());
                var statement = connection.createStatement()) {
            if (Files.size(file) == 0) {
                statement.execute("PRAGMA auto_vacuum = INCREMENTAL");
            }
            statement.execute("PRAGMA journal_mode = WAL");
        }
    }

    /** The driver unpacks its library at each start. In the temporary folder, every kill would leave a copy behind. */
    private void unpackDriverHere() throws IOException {
        Path unpacked = Files.createDirectories(folder.resolve("native"));
        PathUtils.cleanDirectory(unpacked);
        System.getProperties().putIfAbsent("org.sqlite.tmpdir", unpacked.toString());
    }

    /** With a write-ahead log, one large transaction would need its room on the disk twice. */
    @Override
    Connection connect(boolean writes) throws SQLException {
        if (Files.notExists(file)) {
            throw new Failure(file + " does not exist; check the path or the configuration");
        }
        Connection connection = DriverManager.getConnection(url() + "?busy_timeout=" + Database.LOCK_WAIT.toMillis()
                + (writes ? "&journal_mode=DELETE&cache_size=-64000" : "&open_mode=1"));
        connection.setAutoCommit(false);
        return connection;
    }

    @Override
    List<String> tables(ReadTransaction tx) {
        return tx.list(
                "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
                row -> row.text("name"));
    }

    @Override
    Map<String, Long> lastIds(ReadTransaction tx) {
        return tx.map("SELECT name, seq FROM sqlite_sequence", row -> Map.entry(row.text("name"), row.number("seq")));
    }

    @Override
    void continueIds(Transaction tx, Map<String, Long> lastIds) {
        lastIds.forEach((table, id) -> {
            tx.update("DELETE FROM sqlite_sequence WHERE name = ?", table);
            tx.update("INSERT INTO sqlite_sequence VALUES (?, ?)", table, id);
        });
    }

    @Override
    HikariConfig readers() {
        HikariConfig config = connections(4);
        config.setConnectionInitSql("PRAGMA query_only = 1");
        // The driver begins the next transaction at each commit, and it holds nothing until it reads. Else the pool
        // would end it again.
        config.setAutoCommit(false);
        return config;
    }

    @Override
    HikariConfig writers() {
        HikariConfig config = connections(1);
        config.addDataSourceProperty("transaction_mode", "IMMEDIATE");
        config.addDataSourceProperty("synchronous", "FULL");
        config.addDataSourceProperty("fullfsync", "true"); // macOS does not flush the drive otherwise
        config.addDataSourceProperty("secure_delete", "true");
        config.addDataSourceProperty(
                "temp_store", "MEMORY"); // or a statement that writes many rows keeps its undo in a file

        config.addDataSourceProperty("cache_size", "-32000");
        config.addDataSourceProperty("journal_size_limit", String.valueOf(64 << 20));
        config.setConnectionInitSql("PRAGMA wal_autocheckpoint = 8000");
        return config;
    }

    private HikariConfig connections(int count) {
        var config = new HikariConfig();
        config.setJdbcUrl(url());
        config.setMaximumPoolSize(count);
        config.setMaxLifetime(0);
        config.addDataSourceProperty("busy_timeout", String.valueOf(Database.LOCK_WAIT.toMillis()));
        config.addDataSourceProperty("jdbc.get_generated_keys", "false");
        return config;
    }

    private String url() {
        return "jdbc:sqlite:" + file.toUri();
    }

    @Override
    StoreException.Cause causeOf(SQLException error) {
        return switch (error.getErrorCode() & 0xff) {
            case 13 -> StoreException.Cause.FULL;
            case 1, 18, 19, 20 -> StoreException.Cause.STATEMENT; // ERROR, TOOBIG, CONSTRAINT, MISMATCH
            default -> StoreException.Cause.UNAVAILABLE;
        };
    }

    @Override
    String cure() {
        return "check data_dir and its permissions";
    }

    @Override
    public String toString() {
        return "SQLite at " + file;
    }

    /** The driver's {@code getString} makes a direct buffer for each value, which costs more than the copy that this makes. */
    @Override
    @Nullable
    String text(ResultSet result, String column) throws SQLException {
        byte[] bytes = result.getBytes(column);
        return bytes == null ? null : new String(bytes, UTF_8);
    }
}
