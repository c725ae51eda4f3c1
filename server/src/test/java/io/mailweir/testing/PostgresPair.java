package io.mailweir.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** A private primary and its synchronous standby, on loopback. Make a database with {@link PostgresServer} first, so that a test without PostgreSQL is skipped. */
public final class PostgresPair implements AutoCloseable {
    private final Path folder = PostgresServer.ownedFolder("mailweir-pair");
    private final int primaryPort = Programs.freePort();
    private final int standbyPort = Programs.freePort();

    public PostgresPair() throws IOException, InterruptedException {
        run(
                "initdb",
                "-D",
                folder + "/primary",
                "-U",
                "mailweir",
                "-A",
                "trust",
                "-E",
                "UTF8",
                "--no-locale",
                "--no-sync");
        start("primary", primaryPort);
        run(
                "pg_basebackup",
                "-D",
                folder + "/standby",
                "-h",
                "127.0.0.1",
                "-p",
                "" + primaryPort,
                "-U",
                "mailweir",
                "-R",
                "-c",
                "fast",
                "--no-sync");
        start("standby", standbyPort);
        setOnPrimary("synchronous_standby_names = '*'");
    }

    private void start(String name, int port) throws IOException, InterruptedException {
        run(
                "pg_ctl",
                "-D",
                folder + "/" + name,
                "-l",
                folder + "/" + name + ".log",
                "-o",
                "-p " + port + " -h 127.0.0.1 -k '' -F",
                "-w",
                "start");
    }

    private void run(String... command) throws IOException, InterruptedException {
        command[0] = PostgresServer.programs() + "/" + command[0];
        Programs.run(PostgresServer.asOwner(command));
    }

    private void setOnPrimary(String setting) throws IOException, InterruptedException {
        run(
                "psql",
                "-h",
                "127.0.0.1",
                "-p",
                "" + primaryPort,
                "-U",
                "mailweir",
                "-d",
                "postgres",
                "-c",
                "ALTER SYSTEM SET " + setting,
                "-c",
                "SELECT pg_reload_conf()");
    }

    public String urlWithStandbyFirst() {
        return "postgresql://mailweir@127.0.0.1:" + standbyPort + ",127.0.0.1:" + primaryPort + "/postgres";
    }

    /** The primary goes on answering readers. */
    public void fencePrimary() throws IOException, InterruptedException {
        setOnPrimary("default_transaction_read_only = on");
    }

    public void promoteStandby() throws IOException, InterruptedException {
        run("pg_ctl", "-D", folder + "/standby", "-w", "promote");
    }

    @Override
    public void close() throws IOException, InterruptedException {
        for (String name : List.of("standby", "primary")) {
            run("pg_ctl", "-D", folder + "/" + name, "-m", "immediate", "stop");
        }
        FileUtils.deleteQuietly(folder.toFile());
    }
}
