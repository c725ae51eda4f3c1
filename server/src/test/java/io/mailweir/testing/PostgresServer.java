package io.mailweir.testing;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.core.db.Database;
import io.mailweir.core.db.Dialect;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A private PostgreSQL on loopback. It starts when a test first needs it, and stops with the JVM. The machine outlives it, so it need not flush. */
public final class PostgresServer {
    /** A database with its tables in a folder of their own. The server's checkpoints would miss that folder, so it must be closed. */
    public record Placed(String url, String name) implements AutoCloseable {
        @Override
        public void close() throws SQLException {
            running.execute("DROP DATABASE " + name + " (FORCE)");
            running.execute("DROP TABLESPACE " + name);
        }
    }

    private static PostgresServer running;

    private final int port = Programs.freePort();
    private int databases;
    private boolean hasTemplate;
    private final ProcessBuilder command;
    private volatile Process server;

    private PostgresServer(Path bin) throws Exception {
        Path folder = ownedFolder("mailweir-postgres");
        String data = folder.resolve("data").toString();
        Programs.run(asOwner(
                bin + "/initdb",
                "-D",
                data,
                "-U",
                "mailweir",
                "-A",
                "trust",
                "-E",
                "UTF8",
                "--no-locale",
                "--no-sync"));
        command = new ProcessBuilder(asOwner(
                        bin + "/postgres",
                        "-D",
                        data,
                        "-p",
                        "" + port,
                        "-h",
                        "127.0.0.1",
                        "-k",
                        "",
                        "-F",
                        "--autovacuum=off",
                        "--full_page_writes=off"))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            crash();
            FileUtils.deleteQuietly(folder.toFile());
        }));
        start();
    }

    private void start() throws IOException {
        server = command.start();
        Eventually.holds(() -> execute("SELECT 1"));
    }

    /** SIGQUIT ends it without a checkpoint, so the next start has to recover. */
    private void crash() {
        Programs.signal(server, "QUIT");
        server.onExit().join();
    }

    public static void crashAndRestart() throws IOException {
        running.crash();
        running.start();
    }

    public static Placed newDatabaseIn(Path folder) throws Exception {
        String url = newDatabase();
        String name = url.substring(url.lastIndexOf('/') + 1);
        Programs.run(List.of("chown", "postgres", Files.createDirectory(folder).toString()));
        running.execute("CREATE TABLESPACE " + name + " LOCATION '" + folder + "'");
        running.execute("ALTER DATABASE " + name + " SET TABLESPACE " + name);
        return new Placed(url, name);
    }

    /** The URL of a new, empty database. */
    public static synchronized String newDatabase() throws Exception {
        return get().create("test" + ++running.databases, "template1");
    }

    /** The URL of a new database that has Mailweir's empty tables. Copying those is quicker than migrating. */
    public static synchronized String newMigratedDatabase() throws Exception {
        PostgresServer server = get();
        if (!server.hasTemplate) {
            Database.open(Dialect.postgresql(server.create("migrated", "template1")))
                    .close();
            server.hasTemplate = true;
        }
        return server.create("test" + ++server.databases, "migrated");
    }

    /** Removes a database while its files are still only in memory, which is far quicker than later. */
    public static void drop(String url) throws SQLException {
        running.execute("DROP DATABASE " + url.substring(url.lastIndexOf('/') + 1) + " (FORCE)");
    }

    private static PostgresServer get() throws Exception {
        if (running == null) {
            Optional<Path> bin = findPrograms();
            Programs.require(bin.isPresent(), "the tests on PostgreSQL; to run them: sudo apt-get install postgresql");
            running = new PostgresServer(bin.get());
        }
        return running;
    }

    private String create(String name, String template) throws SQLException {
        execute("CREATE DATABASE " + name + " TEMPLATE " + template);
        return "postgresql://mailweir:pass%40word@127.0.0.1:" + port + "/" + name;
    }

    /** The folder of PostgreSQL's programs, once a database was asked for. */
    static Path programs() {
        return findPrograms().orElseThrow();
    }

    /** A command as the user that may run a server. */
    static List<String> asOwner(String... command) {
        return join(
                Programs.ROOT
                        ? List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups")
                        : List.of(),
                command);
    }

    /** A new folder of that user's. */
    static Path ownedFolder(String prefix) throws IOException, InterruptedException {
        Path folder = Programs.openFolder(prefix);
        if (Programs.ROOT) {
            Programs.run(List.of("chown", "postgres", folder.toString()));
        }
        return folder;
    }

    private static Optional<Path> findPrograms() {
        File[] versions = requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
        return Stream.concat(
                        Stream.of(versions).map(version -> version.toPath().resolve("bin")),
                        Stream.of(System.getenv("PATH").split(":")).map(Path::of))
                .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
                .findFirst();
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection =
                        DriverManager.getConnection("jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=mailweir");
                var statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static List<String> join(List<String> start, String... rest) {
        return Stream.concat(start.stream(), Stream.of(rest)).toList();
    }
}
