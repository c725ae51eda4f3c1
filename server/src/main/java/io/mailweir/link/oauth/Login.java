package io.mailweir.link.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.mailweir.core.Failure;
import io.mailweir.core.Secrets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.codec.digest.DigestUtils;
import org.eclipse.jetty.util.Fields;
import org.eclipse.jetty.util.UrlEncoded;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Has a person grant access, and returns the first refresh token. */
public final class Login {
    private static final Duration BROWSER_WAIT = Duration.ofMinutes(10);

    private final OAuthSettings settings;
    private final TokenEndpoint provider;
    private final Consumer<String> tell;

    /** What the person has to do is said to {@code tell}. */
    public Login(OAuthSettings settings, Consumer<String> tell) {
        this.settings = settings;
        this.provider = new TokenEndpoint(settings);
        this.tell = tell;
    }

    /** RFC 8628. */
    public String byDeviceCode() throws InterruptedException {
        JsonNode code =
                provider.post(endpoint(settings.endpoints().device(), "device_url"), Map.of("scope", settings.scope()));
        tell.accept("Open " + TokenEndpoint.field(code, "verification_uri") + " and enter the code "
                + TokenEndpoint.field(code, "user_code"));
        var form = Map.of(
                "grant_type",
                "urn:ietf:params:oauth:grant-type:device_code",
                "device_code",
                TokenEndpoint.field(code, "device_code"));
        int seconds = Math.max(1, code.path("interval").asInt(5));
        for (int left = code.path("expires_in").asInt(900); left > 0; left -= seconds) {
            Thread.sleep(Duration.ofSeconds(seconds));
            try {
                return TokenEndpoint.field(provider.grant(form), "refresh_token");
            } catch (TokenEndpoint.Refused e) {
                switch (e.code()) {
                    case "authorization_pending" -> {}
                    case "slow_down" -> seconds += 5;
                    default -> throw e;
                }
            }
        }
        throw new Failure("the code was not entered in time; run the command again");
    }

    /** RFC 8252 section 7.3, with the proof key of RFC 7636. Port 0 takes a free one. */
    public String byLoopback(int port) throws IOException, InterruptedException {
        URI authorize = endpoint(settings.endpoints().authorize(), "authorize_url");
        String state = base64(Secrets.random(16));
        String verifier = base64(Secrets.random(32));
        var returned = new ArrayBlockingQueue<Fields>(1);
        HttpServer server = HttpServer.create(
                new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port),
                0,
                "/",
                exchange -> receive(exchange, state, returned));
        server.start();
        try {
            String redirect = "http://localhost:" + server.getAddress().getPort() + "/";
            tell.accept("Open this in a browser on this machine: " + authorize
                    + (authorize.getRawQuery() == null ? "?" : "&")
                    + TokenEndpoint.encode(Map.of(
                            "response_type",
                            "code",
                            "client_id",
                            settings.clientId(),
                            "redirect_uri",
                            redirect,
                            "scope",
                            settings.scope(),
                            "state",
                            state,
                            "code_challenge",
                            base64(DigestUtils.sha256(verifier)),
                            "code_challenge_method",
                            "S256")));
            Fields query = returned.poll(BROWSER_WAIT.toSeconds(), TimeUnit.SECONDS);
            if (query == null || query.getValue("code") == null) {
                throw new Failure("access was not granted: "
                        + (query == null ? "the browser did not return" : query.getValue("error"))
                        + "; run the command again");
            }
            return TokenEndpoint.field(
                    provider.grant(Map.of(
                            "grant_type",
                            "authorization_code",
                            "code",
                            query.getValue("code"),
                            "redirect_uri",
                            redirect,
                            "code_verifier",
                            verifier)),
                    "refresh_token");
        } finally {
            server.stop(0);
        }
    }

    private static void receive(HttpExchange exchange, String state, Queue<Fields> returned) throws IOException {
        var query = new Fields(true);
        UrlEncoded.decodeTo(requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""), query::add, UTF_8);
        boolean isOurs = state.equals(query.getValue("state"));
        try (exchange) {
            byte[] page = (isOurs
                            ? "You can close this page and return to the terminal.\n"
                            : "This is not the sign-in that Mailweir is waiting for.\n")
                    .getBytes(UTF_8);
            exchange.getResponseHeaders().add("Content-Type", "text/plain");
            exchange.sendResponseHeaders(isOurs ? 200 : 400, page.length);
            exchange.getResponseBody().write(page);
        }
        if (isOurs) {
            returned.offer(query);
        }
    }

    private static URI endpoint(@Nullable URI endpoint, String key) {
        if (endpoint == null) {
            throw new Failure("the provider has no endpoint for this flow; choose the other, or set oauth." + key);
        }
        return endpoint;
    }

    private static String base64(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
