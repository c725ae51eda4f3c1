package io.mailweir.testing;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A private PostgreSQL on loopback. It starts when a test first needs it, and stops with the JVM. No test ends it, so it need not flush. */
final class PostgresServer {
    private static PostgresServer running;

    private final int port = Programs.freePort();
    private int databases;

    private PostgresServer(Path bin) throws Exception {
        Path folder = Programs.openFolder("mailweir-postgres");
        List<String> asOwner = Programs.ROOT
                ? List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups")
                : List.of();
        if (Programs.ROOT) {
            Programs.run(List.of("chown", "postgres", folder.toString()));
        }
        String data = folder.resolve("data").toString();
        Programs.run(join(
                asOwner,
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
        Process server = new ProcessBuilder(join(
                        asOwner, bin + "/postgres", "-D", data, "-p", "" + port, "-h", "127.0.0.1", "-k", "", "-F"))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            Programs.signal(server, "QUIT");
            server.onExit().join();
            FileUtils.deleteQuietly(folder.toFile());
        }));
        Eventually.holds(() -> execute("SELECT 1"));
    }

    /** The URL of a new, empty database. */
    static synchronized String newDatabase() throws Exception {
        if (running == null) {
            Optional<Path> bin = findPrograms();
            Programs.require(bin.isPresent(), "the tests on PostgreSQL; to run them: sudo apt-get install postgresql");
            running = new PostgresServer(bin.get());
        }
        String name = "test" + ++running.databases;
        running.execute("CREATE DATABASE " + name);
        return "postgresql://mailweir:pass%40word@127.0.0.1:" + running.port + "/" + name;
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
