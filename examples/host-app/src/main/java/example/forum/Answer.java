package example.forum;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.Map;

/** What a request gets. */
record Answer(int status, Map<String, String> headers, String body) {
    static Answer text(int status, String text) {
        return new Answer(status, Map.of("Content-Type", "text/plain; charset=utf-8"), text + "\n");
    }

    static Answer page(String html) {
        return new Answer(200, Map.of("Content-Type", "text/html; charset=utf-8"), html);
    }

    static Answer seeOther(String path) {
        return new Answer(303, Map.of("Location", path), path);
    }

    void sendTo(HttpExchange exchange) throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        headers.forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
    }
}
