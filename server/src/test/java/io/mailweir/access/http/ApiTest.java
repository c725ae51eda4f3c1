package io.mailweir.access.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Http;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ApiTest extends ServiceTest {
    @BeforeEach
    void startService() {
        start("max_message_size = '1MB'");
    }

    private int status(String token, String method, String path, String body) {
        return http.send(token, method, path, HttpRequest.BodyPublishers.ofString(body))
                .statusCode();
    }

    private JsonNode token(String scope) {
        return Http.json(http.send("POST", "/v1/tokens", "{\"name\": \"test\", \"scopes\": [\"" + scope + "\"]}"), 201);
    }

    @Test
    void eachScopeAllowsItsOwnRoutesAndNoOthers() {
        Map<String, List<Integer>> expected = Map.of(
                "read", List.of(200, 403, 403, 403),
                "write", List.of(200, 200, 403, 403),
                "ingest", List.of(403, 403, 202, 403),
                "admin", List.of(200, 200, 202, 200));
        expected.forEach((scope, statuses) -> assertThat(
                        tryRoutes(token(scope).get("token").asString()))
                .as(scope)
                .isEqualTo(statuses));
        assertThat(tryRoutes(null)).containsOnly(401);
        assertThat(tryRoutes("mw_guessed")).containsOnly(401);
        assertThat(List.of(status(null, "GET", "/healthz", ""), status(null, "GET", "/readyz", "")))
                .containsOnly(200);
    }

    private List<Integer> tryRoutes(String token) {
        return List.of(
                status(token, "GET", "/v1/addresses/ann@people.example", ""),
                status(token, "POST", "/v1/addresses/ann@people.example/reset", ""),
                status(token, "POST", "/v1/messages", Mails.plain("hello")),
                status(token, "GET", "/v1/tokens", ""));
    }

    @Test
    void aTokenIsStoredHashedAndEndsWhenRevoked() throws SQLException {
        JsonNode made = token("read");
        String secret = made.get("token").asString();
        try (var statement = connect().createStatement();
                ResultSet row = statement.executeQuery("SELECT hash FROM tokens")) {
            assertThat(row.next()).isTrue();
            assertThat(row.getBytes(1)).isEqualTo(DigestUtils.sha256(secret));
        }
        assertThat(http.get("/v1/tokens").toString()).doesNotContain(secret);
        assertThat(status(secret, "GET", "/v1/status", "")).isEqualTo(200);
        Http.json(http.send("DELETE", "/v1/tokens/" + made.get("id").asString(), ""), 200);
        assertThat(status(secret, "GET", "/v1/status", "")).isEqualTo(401);
    }

    @Test
    void postedMailIsShownWithItsContentAndAttachments() {
        String mail = """
                From: =?utf-8?q?J=C3=B6rg?= <Joerg@People.Example>
                To: support@app.example, second@app.example
                Subject: =?iso-8859-1?q?Gr=FC=DFe?=
                Date: Mon, 5 Jan 2026 10:30:00 +0100
                Message-ID: <m2@people.example>
                In-Reply-To: <m1@app.example>
                Content-Type: multipart/mixed; boundary=b

                --b

                a=1&b=2
                --b
                Content-Type: text/html; name="../page.html"
                Content-Transfer-Encoding: base64

                PGI+aGk8L2I+
                --b--
                """;
        HttpResponse<byte[]> posted = http.send(
                "POST",
                "/v1/messages?from=&to=support+7@app.example",
                mail,
                "Content-Type",
                "application/x-www-form-urlencoded");
        String id = Http.json(posted, 202).get("id").asString();
        http.awaitIdle();

        JsonNode message = http.get("/v1/messages/" + id);
        assertThat(Stream.of(
                                "kind",
                                "from",
                                "subject",
                                "date",
                                "message_id",
                                "in_reply_to",
                                "text",
                                "to/1",
                                "envelope/to/0")
                        .map(field -> message.at("/" + field).asString()))
                .containsExactly(
                        "message",
                        "Joerg@People.Example",
                        "Grüße",
                        "2026-01-05T09:30:00Z",
                        "m2@people.example",
                        "m1@app.example",
                        "a=1&b=2",
                        "second@app.example",
                        "support+7@app.example");
        assertThat(http.raw(id)).asString(UTF_8).isEqualTo(mail);
        assertThat(http.events("message.received").getFirst().get("data")).isEqualTo(message);

        HttpResponse<byte[]> attachment =
                http.send("GET", message.at("/attachments/0/url").asString(), "");
        assertThat(attachment.body()).asString(UTF_8).isEqualTo("<b>hi</b>");
        assertThat(attachment.headers().firstValue("Content-Type")).hasValue("application/octet-stream");
        assertThat(attachment.headers().firstValue("Content-Disposition"))
                .hasValue("attachment; filename*=UTF-8''page.html");
    }

    @Test
    void listsAreFilteredAndPaged() throws IOException {
        deliver(Mails.plain("first"));
        deliver(Mails.userUnknown("ann@people.example"));
        deliver(Mails.plain("third"));
        assertThat(ids("limit=1&")).containsExactly("3", "2", "1");
        assertThat(ids("limit=1&kind=message&")).containsExactly("3", "1");
        assertThat(ids("sender=mailer-daemon@MAIL.app.example&mailbox=default&"))
                .containsExactly("2");
        assertThat(ids("mailbox=other&")).isEmpty();
        assertThat(http.get("/v1/messages?limit=3").get("next").isNull()).isTrue();
    }

    private List<String> ids(String query) {
        return http.all("/v1/messages?" + query).stream()
                .map(message -> message.get("id").asString())
                .toList();
    }

    @Test
    void theEventLogIsReadFromAnyPoint() throws IOException {
        deliver(Mails.userUnknown("ann@people.example"));
        deliver(Mails.plain("hello"));
        List<JsonNode> events = http.all("/v1/events?limit=2&");
        assertThat(events)
                .extracting(event -> event.get("type").asString())
                .containsExactly("message.received", "bounce.recorded", "message.received");
        assertThat(http.get("/v1/events?after=" + events.get(1).get("id").asString())
                        .get("items"))
                .containsExactly(events.get(2));
        assertThat(http.get("/v1/events?after=3").get("items")).isEmpty();
        Http.json(http.send("GET", "/v1/events?after=4", ""), 410);
        Http.json(http.send("GET", "/v1/events?after=evt_other_1", ""), 410);
    }

    @Test
    void anAddressInAPathMayHoldAnyCharacter() {
        for (String address : List.of(
                "a+b@people.example", "a/b%c@people.example", "jörg@people.example", "a?b#c;d@people.example")) {
            assertThat(http.address(address).get("address").asString()).isEqualTo(address);
        }
        assertThat(http.get("/v1/addresses/a+b@people.example").get("address").asString())
                .isEqualTo("a+b@people.example");
    }

    @Test
    void badRequestsGetAProblemThatNamesTheCause() {
        expectProblem(404, "route", http.send("GET", "/v1/nothing", ""));
        expectProblem(405, "route", http.send("PUT", "/v1/status", ""));
        expectProblem(404, "message", http.send("GET", "/v1/messages/abc", ""));
        expectProblem(404, "job", http.send("POST", "/v1/jobs/9/retry", ""));
        expectProblem(400, "limit", http.send("GET", "/v1/messages?limit=1001", ""));
        expectProblem(400, "auto_reply", http.send("GET", "/v1/messages?kind=bounced", ""));
        expectProblem(400, "mailbox", http.send("GET", "/v1/messages?mailbx=a", ""));
        expectProblem(400, "empty", http.send("POST", "/v1/messages", ""));
        expectProblem(400, "control", http.send("POST", "/v1/messages?to=a%0d%0ab@c", "Subject: x"));
        expectProblem(400, "JSON", http.send("POST", "/v1/smtp-failures", "{"));
        expectProblem(400, "object", http.send("POST", "/v1/smtp-failures", "[]"));
        expectProblem(400, "code", http.send("POST", "/v1/smtp-failures", "{\"address\": \"a@b.example\"}"));
        expectProblem(400, "address", http.send("POST", "/v1/smtp-failures", "{\"address\": \"a\", \"code\": 550}"));
        expectProblem(400, "addresses", http.send("POST", "/v1/addresses/lookup", "{\"addresses\": [null]}"));

        byte[] large = Mails.ofSize((1 << 20) + 1).getBytes(UTF_8);
        var unannounced = HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large));
        expectProblem(413, "1048576", http.send(Http.ADMIN_TOKEN, "POST", "/v1/messages", unannounced));
        assertThat(http.status("messages")).isZero();
    }

    private static void expectProblem(int status, String word, HttpResponse<byte[]> response) {
        assertThat(Http.json(response, status).get("detail").asString()).contains(word);
        assertThat(response.headers().firstValue("Content-Type")).hasValue("application/problem+json");
    }

    @Test
    void theQueryIsUtf8WhateverTheBodyClaims() {
        start("");
        for (String charset : List.of("iso-8859-1", "unknown-8bit")) {
            String id = Http.json(
                            http.send(
                                    "POST",
                                    "/v1/messages?to=j%C3%B6rg@app.example",
                                    Mails.plain("a"),
                                    "Content-Type",
                                    "message/rfc822; charset=" + charset),
                            202)
                    .get("id")
                    .asString();
            assertThat(http.get("/v1/messages/" + id).at("/envelope/to/0").asString())
                    .isEqualTo("jörg@app.example");
        }
        assertThat(Http.json(http.send("GET", "/v1/messages?mailbox=%FF", ""), 400)
                        .get("detail")
                        .asString())
                .contains("percent-encoded");
    }

    @Test
    void headIsAnsweredAsGetIsAndAMalformedRequestGetsAProblem() {
        start("");
        assertThat(http.send(null, "HEAD", "/v1/status", HttpRequest.BodyPublishers.noBody())
                        .statusCode())
                .isEqualTo(401);
        assertThat(http.send("HEAD", "/v1/messages/7", "").statusCode()).isEqualTo(404);
        assertThat(Http.json(http.send("GET", "/v1/" + "x".repeat(40_000), ""), 414)
                        .get("detail")
                        .asString())
                .contains("refused");
    }
}
