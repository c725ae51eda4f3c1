package io.mailweir.process.priority;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.api.Fact;
import io.mailweir.core.Level;
import io.mailweir.core.mailstore.Priority;
import io.mailweir.testing.Application;
import io.mailweir.testing.Derived;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Http;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PriorityTest extends ServiceTest {
    private static final String RULES = """
            [[mailbox]]
            name = 'news'
            addresses = ['news@app.example']
            [[priority.rule]]
            mailbox = 'news'
            level = 'lower'
            [[priority.rule]]
            sender = '*@vip.example'
            level = 'higher'
            [[priority.rule]]
            subject = ['*urgent*', 'störung*']
            level = 'red'
            """;

    private Application app;

    @BeforeEach
    void startApplication() throws IOException {
        app = closing(new Application());
    }

    private String post(String query, String fields) {
        return http.ingest(query, Mails.withFields(fields));
    }

    /** Has the subscriber's queue pause at a first call. */
    private void pause() {
        app.answers(410);
        post("", "Subject: pause");
        Eventually.holds(() -> assertThat(
                        http.get("/v1/status").at("/subscribers/0/paused").isString())
                .isTrue());
        http.post("/v1/jobs/1/drop", Map.of());
        app.answers(204);
    }

    private List<String> resume(int waiting) {
        Eventually.holds(() -> assertThat(http.all("/v1/jobs?")).hasSize(waiting));
        http.post("/v1/job-queues/subscriber:app/resume", Map.of());
        return app.awaitCalls(waiting + 1).stream()
                .skip(1)
                .map(call -> call.event().at("/data/subject").asString())
                .toList();
    }

    @Test
    void rulesApplyInTheirOrder() {
        start(RULES);
        assertThat(Stream.of(
                                post("to=a@app.example", "Subject: hello"),
                                post("to=news@app.example", "Subject: hello"),
                                post("to=news@app.example", "From: Ann <ANN@VIP.example>"),
                                post("from=bob@vip.example", "From: other@people.example"),
                                post("to=news@app.example", "Subject: =?utf-8?q?ST=C3=96RUNG_im_Netz?="))
                        .map(id -> http.get("/v1/messages/" + id).get("level").asString()))
                .containsExactly("amber", "green", "amber", "red", "red");
    }

    @Test
    void theNumberFollowsTheFormula() {
        var settings = new PrioritySettings(
                Duration.ofSeconds(100), Level.RED, Map.of(Level.RED, new PrioritySettings.Band(100, 500)), List.of());
        // 100 + 200 + (200 * 50 / 200 + 200 * (0.25 - 0.5)) / 2, and the ends of both ranges
        assertThat(settings.priority(Level.RED, Instant.ofEpochSecond(1_050), 0.25))
                .isEqualTo(new Priority(Level.RED, 300, Instant.ofEpochSecond(1_100)));
        assertThat(settings.priority(Level.RED, Instant.ofEpochSecond(1_000), 0).number())
                .isEqualTo(250);
        assertThat(settings.priority(Level.RED, Instant.ofEpochSecond(1_099), 1).number())
                .isEqualTo(399);
    }

    @Test
    void callsGoByLevelAndLargeMailYieldsOnlyForAWhile() {
        start("max_message_size = '100kB'\n" + RULES + app.toml("app") + "parallel = 1");
        pause();
        post("to=news@app.example", "Subject: green");
        http.ingest("", Mails.ofSize(90_000));
        post("", "Subject: small");
        clock.advance(Duration.ofMinutes(4));
        post("", "Subject: later");
        post("", "Subject: urgent");

        assertThat(resume(5)).containsExactly("urgent", "small", "large", "later", "green");
    }

    @Test
    void changedRulesNeedNoRestartAndReprioritizeMovesWhatWaits() throws IOException {
        String toml = app.toml("app") + "parallel = 1\n";
        start(toml);
        pause();
        post("", "Subject: plain");
        String urgent = post("", "Subject: urgent");
        Eventually.holds(
                () -> assertThat(http.get("/v1/queue").at("/levels/1/callbacks").asInt())
                        .isEqualTo(2));

        Files.writeString(folder.resolve("mailweir.toml"), toml + "[priority]\nred = 5");
        assertThat(Http.json(http.send("POST", "/v1/queue/reprioritize", ""), 409)
                        .get("detail")
                        .asString())
                .contains("priority.red");
        Files.writeString(folder.resolve("mailweir.toml"), toml + "[priority]\nred = [5, 5]\n" + RULES);
        Eventually.holds(() -> assertThat(http.get("/v1/queue").get("rules")).hasSize(3));
        assertThat(http.post("/v1/queue/reprioritize", Map.of()).toString()).isEqualTo("{\"waiting\":2,\"changed\":1}");

        assertThat(http.get("/v1/queue").at("/waiting/0").toString())
                .contains("\"message\":\"" + urgent + "\",\"level\":\"red\",\"priority\":5");
        assertThat(resume(2)).containsExactly("urgent", "plain");
    }

    @Test
    void redMailPassesCallsThatHang() {
        app.behaves(_ -> new CountDownLatch(1).await());
        start(RULES + app.toml("app") + "parallel = 2\ntimeout = '1h'");
        IntStream.range(0, 4).forEach(_ -> post("", "Subject: slow"));
        app.awaitCalls(2);
        post("", "Subject: urgent");
        assertThat(app.awaitCalls(3))
                .extracting(call -> call.event().at("/data/subject").asString())
                .containsExactly("slow", "slow", "urgent");
    }

    @Test
    void aBannedSendersMailIsKeptUnreadAndReachesNoCallback() {
        Derived<String> text = Derived.of(
                new Fact<>("text", String.class), 1, reader -> reader.mail().text());
        start(app.toml("app") + "events = ['message.received']", text);
        Http.json(http.send("PUT", "/v1/senders/spam@bad.example", "{\"banned\": true}"), 200);
        assertThat(http.all("/v1/senders?").toString()).contains("\"bulk\":false,\"banned\":true");
        String byHeader = post("", "From: Spam@bad.example; Subject: buy");
        String byEnvelope = http.ingest("from=spam@bad.example", Mails.userUnknown("ann@people.example"));
        http.awaitIdle();
        http.mark("spam@bad.example", true);
        Http.json(http.send("PATCH", "/v1/messages/" + byEnvelope, "{\"seen\": true}"), 200);
        Http.json(http.send("POST", "/v1/rederivations", "{}"), 202);
        http.awaitIdle();

        JsonNode kept = http.get("/v1/messages/" + byHeader);
        assertThat(kept.toString())
                .contains(
                        "\"banned\":true",
                        "\"subject\":\"buy\"",
                        "\"facts\":{\"text\":null}",
                        "\"safe_to_answer\":false");
        assertThat(http.address("ann@people.example").get("history")).isEmpty();
        assertThat(http.status("events")).isZero();
        String replay = "/v1/messages/" + byHeader + "/replay";
        Http.json(http.send("POST", replay, "{\"subscriber\": \"app\"}"), 409);

        Http.json(http.send("PUT", "/v1/senders/spam@bad.example", "{\"banned\": false}"), 200);
        post("", "From: spam@bad.example; Subject: sorry");
        app.awaitCalls(1);
        Http.json(http.send("POST", replay, "{\"subscriber\": \"app\"}"), 202);
        assertThat(app.awaitCalls(2))
                .extracting(call -> call.event().at("/data/subject").asString())
                .containsExactly("sorry", "buy");
    }
}
