package io.mailweir.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.codec.digest.DigestUtils;
import org.eclipse.jetty.util.UrlEncoded;
import tools.jackson.databind.json.JsonMapper;

/** An OAuth provider on loopback. Like Microsoft, it replaces a refresh token with each use. */
public final class Authority implements AutoCloseable {
    private final HttpServer server;
    private final Set<String> accessTokens = ConcurrentHashMap.newKeySet();
    private final List<String> grants = new CopyOnWriteArrayList<>();
    private volatile String refreshToken = "";
    private volatile String challenge;

    public Authority() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", this::handle);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public String toml() {
        return "[source.oauth]\nclient_id = 'client'\nscope = 'mail'\ntoken_url = '%1$s/token'\ndevice_url = '%1$s/device'\nauthorize_url = '%1$s/authorize'\n"
                .formatted(url());
    }

    /** What has Dovecot take its tokens. */
    public String dovecotSettings() {
        return "auth_mechanisms = plain xoauth2\npassdb {\n driver = oauth2\n mechanisms = xoauth2\n args = {folder}/oauth\n}"
                + "\n";
    }

    public Map<String, String> dovecotFiles() {
        return Map.of("oauth", "tokeninfo_url = " + url() + "/info?token=\n");
    }

    /** The grant type of each request for a token. */
    public List<String> grants() {
        return grants;
    }

    public void revokeEverything() {
        accessTokens.clear();
        refreshToken = "";
    }

    private void handle(HttpExchange exchange) throws IOException {
        Map<String, String> form = new HashMap<>();
        UrlEncoded.decodeTo(
                requireNonNullElse(
                        exchange.getRequestURI().getRawQuery(),
                        new String(exchange.getRequestBody().readAllBytes(), UTF_8)),
                form::put,
                UTF_8);
        Map<String, Object> answer = switch (exchange.getRequestURI().getPath()) {
            case "/info" ->
                accessTokens.contains(form.get("token"))
                        ? Map.of("email", Dovecot.USER)
                        : Map.of("error", "invalid_token");
            case "/device" ->
                Map.of(
                        "device_code",
                        "device",
                        "user_code",
                        "ABCD-1234",
                        "verification_uri",
                        url() + "/enter",
                        "interval",
                        1,
                        "expires_in",
                        60);
            case "/authorize" -> {
                challenge = form.get("code_challenge");
                yield Map.of("redirect", form.get("redirect_uri") + "?code=granted&state=" + form.get("state"));
            }
            default -> grant(form);
        };
        try (exchange) {
            byte[] json = JsonMapper.shared().writeValueAsBytes(answer);
            exchange.sendResponseHeaders(answer.containsKey("error") ? 400 : 200, json.length);
            exchange.getResponseBody().write(json);
        }
    }

    private Map<String, Object> grant(Map<String, String> form) {
        String type = form.get("grant_type").replaceFirst(".*:", "");
        grants.add(type);
        if (grants.equals(List.of("device_code"))) {
            return Map.of("error", "authorization_pending");
        }
        boolean granted = "client".equals(form.get("client_id"))
                && switch (type) {
                    case "device_code" -> "device".equals(form.get("device_code"));
                    case "authorization_code" ->
                        "granted".equals(form.get("code"))
                                && Arrays.equals(
                                        Base64.getUrlDecoder().decode(challenge),
                                        DigestUtils.sha256(form.get("code_verifier")));
                    case "refresh_token" -> refreshToken.equals(form.get("refresh_token"));
                    default -> "client-secret".equals(form.get("client_secret"));
                };
        if (!granted) {
            return Map.of("error", "invalid_grant", "error_description", "The grant is no longer valid.");
        }
        String access = "access-" + UUID.randomUUID();
        accessTokens.add(access);
        refreshToken = "refresh-" + UUID.randomUUID();
        return Map.of("access_token", access, "refresh_token", refreshToken, "expires_in", 3600);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
