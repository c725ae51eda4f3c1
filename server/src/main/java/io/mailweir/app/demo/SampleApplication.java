package io.mailweir.app.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.mailweir.core.Json;
import io.mailweir.notify.webhook.WebhookSecrets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** Receives webhooks as an application would, and keeps those whose signature holds. */
final class SampleApplication implements AutoCloseable {
    private final String secret = WebhookSecrets.generate();
    private final List<JsonNode> heard = new CopyOnWriteArrayList<>();
    private final HttpServer server;

    SampleApplication() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", this::receive);
        server.start();
    }

    private void receive(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        int status = 204;
        try {
            new Webhook(secret).verify(body, HttpHeaders.of(exchange.getRequestHeaders(), (_, _) -> true));
            heard.add(Json.read(body, JsonNode.class));
        } catch (WebhookVerificationException | EmptyWebhookSecretException e) {
            status = 401;
        }
        exchange.sendResponseHeaders(status, -1);
        exchange.close();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/hooks/mail";
    }

    String secret() {
        return secret;
    }

    List<JsonNode> heard() {
        return heard;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
