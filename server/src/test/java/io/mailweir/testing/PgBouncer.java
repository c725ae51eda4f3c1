package io.mailweir.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.link.net.Endpoint;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** A private PgBouncer in transaction mode, which wipes a server connection's settings after each transaction. */
public final class PgBouncer implements AutoCloseable {
    private static final Path PROGRAM = Path.of("/usr/sbin/pgbouncer");

    private final Path folder;
    private final Process process;
    private final String url;

    public PgBouncer(String databaseUrl) throws IOException, InterruptedException {
        Programs.require(
                Files.isExecutable(PROGRAM), "the test with PgBouncer; to run it: sudo apt-get install pgbouncer");
        folder = PostgresServer.ownedFolder("mailweir-pgbouncer");
        int serverPort = URI.create(databaseUrl).getPort();
        var endpoint = new Endpoint.Tcp("127.0.0.1", Programs.freePort());
        url = databaseUrl.replace(":" + serverPort + "/", ":" + endpoint.port() + "/");
        Path settings = Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                * = host=127.0.0.1 port=%d user=mailweir
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                server_reset_query_always = 1
                """.formatted(serverPort, endpoint.port()));
        process = new ProcessBuilder(PostgresServer.asOwner(PROGRAM.toString(), settings.toString()))
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        Eventually.holds(() -> assertThat(endpoint.answers())
                .as(Files.readString(folder.resolve("log")))
                .isTrue());
    }

    public String url() {
        return url;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        FileUtils.deleteQuietly(folder.toFile());
    }
}
