package io.mailweir.link.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.mailweir.core.Failure;
import io.mailweir.core.Json;
import io.mailweir.core.Texts;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Posts a client's forms to its provider. A call is bounded in time, and its answer in size. */
public record TokenEndpoint(OAuthSettings settings) {
    /** The provider has said no (RFC 6749 section 5.2). */
    public static final class Refused extends Failure {
        private final String code;

        Refused(String code, String message) {
            super(message);
            this.code = code;
        }

        String code() {
            return code;
        }
    }

    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int MAX_ANSWER_BYTES = 1 << 20;

    JsonNode grant(Map<String, String> form) {
        return post(settings.endpoints().token(), form);
    }

    JsonNode post(URI endpoint, Map<String, String> form) {
        Map<String, String> all = new HashMap<>(form);
        all.put("client_id", settings.clientId());
        all.compute("client_secret", (_, _) -> settings.clientSecret());
        HttpResponse<String> answer = exchange(HttpRequest.newBuilder(endpoint)
                .header("content-type", "application/x-www-form-urlencoded")
                .header("accept", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(encode(all)))
                .build());
        JsonNode json;
        try {
            json = Json.MAPPER.readTree(answer.body());
        } catch (JacksonException _) {
            json = Json.object(); // its message would quote the answer
        }
        if (answer.statusCode() < 500 && json.path("error").isString()) {
            String code = json.path("error").asString();
            String cure = code.equals("invalid_grant") && settings.flow() != OAuthSettings.Flow.CLIENT_CREDENTIALS
                    ? "run " + settings.loginCommand()
                    : "check " + settings.table();
            String words = json.path("error_description")
                    .asString("")
                    .lines()
                    .findFirst()
                    .orElse("");
            throw new Refused(
                    code,
                    endpoint.getHost() + " refused a token: " + (code + " " + Texts.cut(words, 250)).strip() + "; "
                            + cure);
        }
        if (answer.statusCode() != 200 || json.isEmpty()) {
            throw new Failure(endpoint.getHost() + " answered " + answer.statusCode() + " and gave no token");
        }
        return json;
    }

    static String field(JsonNode answer, String name) {
        if (!answer.path(name).isString()) {
            throw new Failure("the provider's answer has no " + name + "; check oauth.scope");
        }
        return answer.path(name).asString();
    }

    static String encode(Map<String, String> form) {
        return form.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(joining("&"));
    }

    private static HttpResponse<String> exchange(HttpRequest request) {
        HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        try {
            return http.sendAsync(
                            request,
                            HttpResponse.BodyHandlers.limiting(HttpResponse.BodyHandlers.ofString(), MAX_ANSWER_BYTES))
                    .get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new Failure("cannot reach " + request.uri().getHost() + " for a token: " + Failure.describe(e), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("interrupted", e);
        } finally {
            http.shutdownNow();
        }
    }
}
