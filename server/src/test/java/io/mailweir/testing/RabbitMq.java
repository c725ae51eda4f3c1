package io.mailweir.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import io.mailweir.link.net.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.awaitility.Awaitility;

/** A private RabbitMQ node on loopback. It starts when a test first needs it, and stops with the JVM. */
public final class RabbitMq {
    public interface Talk<T> {
        T on(Channel channel) throws Exception;
    }

    private static final Path DEBIANS = Path.of("/usr/lib/rabbitmq/bin/rabbitmq-server");
    private static RabbitMq running;
    private static RabbitMq runningVersion4;

    private final Path server;
    private final int tlsPort = Programs.freePort();

    private final Path folder = Files.createTempDirectory("mailweir-rabbitmq");
    private final int port = Programs.freePort();
    private final int mapperPort = Programs.freePort();
    private Process node;

    private RabbitMq(Path server) throws IOException, InterruptedException {
        this.server = server;
        Programs.makeCertificate(folder);
        Files.writeString(folder.resolve("rabbitmq.conf"), """
                listeners.ssl.default = 127.0.0.1:%d
                ssl_options.certfile = %2$s/cert
                ssl_options.keyfile = %2$s/key
                %3$s
                """.formatted(
                        tlsPort, folder, server.equals(DEBIANS) ? "" : "default_queue_type = quorum"));
        Files.writeString(folder.resolve("plugins"), "[].");
        Process mapper = new ProcessBuilder(
                        server.equals(DEBIANS)
                                ? "epmd"
                                : server.resolveSibling("epmd").toString(),
                        "-address",
                        "127.0.0.1",
                        "-port",
                        "" + mapperPort)
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            mapper.destroyForcibly();
            if (node != null) {
                node.descendants().forEach(ProcessHandle::destroyForcibly);
                node.destroyForcibly().onExit().join();
            }
            FileUtils.deleteQuietly(folder.toFile());
        }));
    }

    public static synchronized RabbitMq get() throws IOException, InterruptedException {
        Programs.require(
                Files.isExecutable(DEBIANS),
                "the tests with RabbitMQ; to run them: sudo apt-get install rabbitmq-server");
        running = running == null ? new RabbitMq(DEBIANS) : running;
        running.start();
        return running;
    }

    /** One that makes quorum queues, from the folder that scripts/test names where it has found one. */
    public static synchronized RabbitMq version4() throws IOException, InterruptedException {
        Path server = Path.of(
                System.getenv().getOrDefault("MAILWEIR_TEST_RABBITMQ_4", "/nonexistent"), "bin/rabbitmq-server");
        Programs.prefer(
                Files.isExecutable(server),
                "the tests with RabbitMQ 4; to run them, install micromamba, or set MAILWEIR_TEST_RABBITMQ_4 to a folder with bin/rabbitmq-server");
        runningVersion4 = runningVersion4 == null ? new RabbitMq(server) : runningVersion4;
        runningVersion4.start();
        return runningVersion4;
    }

    public String tlsUrl(String host) {
        return "amqps://guest:guest@" + host + ":" + tlsPort;
    }

    public Path certificate() {
        return folder.resolve("cert");
    }

    public void start() throws IOException {
        if (node != null) {
            return;
        }
        var builder = new ProcessBuilder(server.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile());
        builder.environment()
                .putAll(Map.of(
                        "HOME", folder.toString(), "ERL_EPMD_PORT", "" + mapperPort, "ERL_EPMD_ADDRESS", "127.0.0.1"));
        Map.of(
                        "NODENAME",
                        "tests@localhost",
                        "NODE_IP_ADDRESS",
                        "127.0.0.1",
                        "NODE_PORT",
                        port,
                        "DIST_PORT",
                        Programs.freePort(),
                        "MNESIA_BASE",
                        folder.resolve("data"),
                        "LOG_BASE",
                        folder,
                        "ENABLED_PLUGINS_FILE",
                        folder.resolve("plugins"),
                        "CONFIG_FILE",
                        folder.resolve("rabbitmq.conf"),
                        "CONF_ENV_FILE",
                        folder.resolve("none"),
                        "SERVER_ADDITIONAL_ERL_ARGS",
                        "-kernel inet_dist_use_interface {127,0,0,1} +S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none")
                .forEach((name, value) -> builder.environment().put("RABBITMQ_" + name, value.toString()));
        builder.environment()
                .merge(
                        "PATH",
                        server.getParent().toString(),
                        (path, own) -> server.equals(DEBIANS) ? path : own + ":" + path);
        node = builder.start();
        // On a busy machine Erlang starts many times as slowly.
        Awaitility.await().atMost(Duration.ofMinutes(5)).until(() -> !node.isAlive() || isUp());
        assertThat(node.isAlive())
                .as(Files.readString(folder.resolve("output")))
                .isTrue();
    }

    private boolean isUp() {
        try {
            return talk(Channel::isOpen);
        } catch (Exception _) {
            return false;
        }
    }

    /** SIGKILL. */
    public void kill() {
        Programs.killWithChildren(node);
        node = null;
    }

    public Endpoint.Tcp endpoint() {
        return new Endpoint.Tcp("127.0.0.1", port);
    }

    public String url() {
        return "amqp://guest:guest@" + endpoint();
    }

    public <T> T talk(Talk<T> talk) throws Exception {
        var factory = new ConnectionFactory();
        factory.setUri(url());
        factory.setAutomaticRecoveryEnabled(false);
        factory.setMaxInboundMessageBodySize(100 << 20);
        try (Connection connection = factory.newConnection()) {
            return talk.on(connection.createChannel());
        }
    }

    public void publish(String queue, String messageId, Map<String, Object> headers, String... bodies)
            throws Exception {
        talk(channel -> {
            channel.queueDeclare(queue, true, false, false, null);
            channel.confirmSelect();
            for (String body : bodies) {
                channel.basicPublish(
                        "",
                        queue,
                        new AMQP.BasicProperties.Builder()
                                .deliveryMode(2)
                                .messageId(messageId)
                                .headers(headers)
                                .build(),
                        body.getBytes(UTF_8));
            }
            channel.waitForConfirmsOrDie();
            return true;
        });
    }

    /** Empties a queue. */
    public List<GetResponse> take(String queue) throws Exception {
        return talk(channel -> {
            List<GetResponse> messages = new ArrayList<>();
            for (GetResponse next; (next = channel.basicGet(queue, true)) != null; ) {
                messages.add(next);
            }
            return messages;
        });
    }
}
