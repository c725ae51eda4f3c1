package io.mailweir.access.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.api.Reason;
import io.mailweir.core.Json;
import io.mailweir.testing.Http;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SessionTest extends ServiceTest {
    private HttpResponse<byte[]> post(String page, String form, String... headers) {
        return http.send(
                null,
                "POST",
                "/console/" + page,
                HttpRequest.BodyPublishers.ofString(form),
                Stream.concat(Stream.of("Content-Type", "application/x-www-form-urlencoded"), Stream.of(headers))
                        .toArray(String[]::new));
    }

    private HttpResponse<byte[]> get(String path, String cookie) {
        return http.send(null, "GET", path, HttpRequest.BodyPublishers.noBody(), "Cookie", cookie);
    }

    private static String header(HttpResponse<?> answer, String name) {
        return answer.headers().firstValue(name).orElse("");
    }

    private String signIn(String token) {
        return header(post("sign-in", "token=" + token), "Set-Cookie").replaceFirst(";.*", "");
    }

    private String csrf(String cookie) {
        return "csrf="
                + new String(get("/console/", cookie).body(), UTF_8)
                        .replaceFirst("(?s).*name=\"csrf\" value=\"(\\w+)\".*", "$1");
    }

    @Test
    void aChangeNeedsTheSessionsCsrfTokenAndTheScope() {
        start("");
        String admin = signIn(Http.ADMIN_TOKEN);
        String reader = signIn(http.post("/v1/tokens", Map.of("name", "reader", "scopes", List.of("read")), 201)
                .get("token")
                .asString());
        String disable = "address-disable?a=ann@people.example";

        assertThat(post(disable, "", "Cookie", admin).statusCode()).isEqualTo(403);
        assertThat(post(disable, csrf(reader), "Cookie", admin).statusCode()).isEqualTo(403);
        assertThat(post(disable, csrf(reader), "Cookie", reader).statusCode()).isEqualTo(403);
        assertThat(get("/console/tokens", reader).statusCode()).isEqualTo(403);
        assertThat(get("/v1/status", admin).statusCode()).isEqualTo(401);
        assertThat(http.status("disabled_addresses")).isZero();

        assertThat(header(post(disable, csrf(admin) + "&back=//elsewhere.example", "Cookie", admin), "Location"))
                .isEqualTo("./");
        assertThat(http.status("disabled_addresses")).isOne();
    }

    @Test
    void aSessionEndsWithItsTokenItsTimeOrASignOutAndALinkWorksOnce() {
        start("");
        String revoked = signIn(http.post("/v1/tokens", Map.of("name", "reader", "scopes", List.of("read")), 201)
                .get("token")
                .asString());
        String left = signIn(Http.ADMIN_TOKEN);
        String link = http.post("/v1/console-links", Map.of(), 201).get("path").asString();
        assertThat(get("/console/", "mailweir_session=" + link.replaceFirst(".*=", ""))
                        .statusCode())
                .isEqualTo(303);
        String linked = header(get(link, "a=b"), "Set-Cookie").replaceFirst(";.*", "");
        assertThat(get(link, "a=b").statusCode()).isEqualTo(401);

        http.send("DELETE", "/v1/tokens/1", "");
        post("sign-out", csrf(left), "Cookie", left);
        assertThat(Stream.of(revoked, left, linked)
                        .map(cookie -> get("/console/", cookie).statusCode()))
                .containsExactly(303, 303, 200);
        clock.advance(Duration.ofHours(12));
        assertThat(header(get("/console/mail?q=a", linked), "Location")).isEqualTo("sign-in?next=mail%3Fq%3Da");
    }

    @Test
    void repeatedFailuresAreSlowedForThatClientAlone() {
        start("");
        assertThat(IntStream.range(0, 5)
                        .map(_ -> post("sign-in", "token=wrong", "X-Forwarded-For", "192.0.2.1")
                                .statusCode()))
                .containsOnly(401);
        clock.advance(Duration.ofMinutes(1));
        post("sign-in", "token=wrong", "X-Forwarded-For", "192.0.2.1");
        assertThat(post("sign-in", "token=" + Http.ADMIN_TOKEN, "X-Forwarded-For", "192.0.2.9, 192.0.2.1")
                        .statusCode())
                .isEqualTo(429);
        assertThat(header(
                        post(
                                "sign-in",
                                "token=" + Http.ADMIN_TOKEN,
                                "X-Forwarded-For",
                                "192.0.2.2",
                                "X-Forwarded-Proto",
                                "https"),
                        "Set-Cookie"))
                .endsWith("HttpOnly; SameSite=Lax; Secure");
    }

    @Test
    void anAttachmentIsADownloadWhateverItClaims() throws IOException {
        start("");
        deliver(Mails.withAttachment("page.html", 10).replace("image/png", "text/html"));
        HttpResponse<byte[]> file = get("/console/attachment?id=1&index=0", signIn(Http.ADMIN_TOKEN));
        assertThat(file.body()).hasSize(10);
        assertThat(List.of(
                        header(file, "Content-Type"),
                        header(file, "Content-Disposition"),
                        header(file, "X-Content-Type-Options")))
                .containsExactly("application/octet-stream", "attachment; filename*=UTF-8''page.html", "nosniff");
    }

    @Test
    void everyReasonHasPlainWords() {
        for (Reason reason : Reason.values()) {
            var bounce = new Item(Json.object().put("reason", reason.id()));
            assertThat(List.of(
                            PlainWords.happened(bounce),
                            PlainWords.advice(bounce),
                            PlainWords.of("blame", reason.blame().id())))
                    .allMatch(sentence -> sentence.endsWith("."));
        }
    }
}
