package io.mailweir.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.util.Base64;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A subscriber on loopback that records its calls and answers as the test says. */
public final class Application implements AutoCloseable {
    public static final String SECRET =
            "whsec_" + Base64.getEncoder().encodeToString("a secret for the tests alone".getBytes(UTF_8));

    public record Call(String method, HttpHeaders headers, String body) {
        public JsonNode event() {
            return JsonMapper.shared().readTree(body);
        }

        public String id() {
            return headers.firstValue("webhook-id").orElseThrow();
        }

        public String type() {
            return event().get("type").asString();
        }

        /** Throws unless the specification's own library accepts the signature. */
        public void verify(String secret) throws Exception {
            new Webhook(secret).verify(body, headers);
        }
    }

    public interface Behaviour {
        void answer(HttpExchange exchange) throws IOException, InterruptedException;
    }

    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final HttpServer server;
    private volatile Behaviour behaviour;

    public Application() throws IOException {
        answers(204);
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", exchange -> {
            try (exchange) {
                Behaviour current = behaviour;
                String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
                calls.add(new Call(
                        exchange.getRequestMethod(),
                        HttpHeaders.of(exchange.getRequestHeaders(), (_, _) -> true),
                        body));
                current.answer(exchange);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        server.setExecutor(threads);
        server.start();
    }

    public void answers(int status) {
        behaves(exchange -> exchange.sendResponseHeaders(status, -1));
    }

    public void behaves(Behaviour next) {
        behaviour = next;
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/hooks";
    }

    /** Its {@code [[subscriber]]}, to which a test can add keys. */
    public String toml(String name) {
        return "[[subscriber]]\nname = '%s'\nurl = '%s'\nsecret = '%s'\n".formatted(name, url(), SECRET);
    }

    public List<Call> calls() {
        return List.copyOf(calls);
    }

    public List<Call> awaitCalls(int count) {
        Eventually.holds(() -> assertThat(calls).hasSizeGreaterThanOrEqualTo(count));
        return calls();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
