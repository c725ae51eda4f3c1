package io.mailweir.notify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mailweir.core.threads.Loop;
import io.mailweir.notify.webhook.WebhookSecrets;
import io.mailweir.testing.Application;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Http;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class WebhookTest extends ServiceTest {
    private Application app;

    @BeforeEach
    void startApplication() throws IOException {
        app = closing(new Application());
    }

    private JsonNode awaitJob(String state) {
        Eventually.holds(() -> assertThat(http.all("/v1/jobs?state=" + state + "&")
                        .getFirst()
                        .get("last_error")
                        .isString())
                .isTrue());
        return http.all("/v1/jobs?").getFirst();
    }

    private void awaitNoJobs() {
        Eventually.holds(
                () -> assertThat(http.get("/v1/status").at("/subscribers/0").toString())
                        .contains("\"behind\":0,\"pending\":0,\"dead\":0"));
    }

    @Test
    void sendsTheChosenEventsSignedWithEverySecret() throws Exception {
        String newSecret = WebhookSecrets.generate();
        environment.put("MAILWEIR_SUBSCRIBER_APP_SECRET", Application.SECRET + "," + newSecret);
        environment.put("MAILWEIR_SUBSCRIBER_APP_URL", app.url().replace("//", "//ann:p%40ss@"));
        start("bounces.threshold = 0\n" + app.toml("app") + "events = ['address.*']");
        deliver(Mails.userUnknown("jörg@people.example"));
        awaitNoJobs();

        assertThat(app.calls()).hasSize(1);
        Application.Call call = app.calls().getFirst();
        call.verify(Application.SECRET);
        call.verify(newSecret);
        assertThatThrownBy(() -> call.verify(WebhookSecrets.generate())).hasMessageContaining("signature");
        assertThat(call.event()).isEqualTo(http.events("address.disabled").getFirst());
        assertThat(call.id()).isEqualTo(call.event().get("id").asString());
        assertThat(call.headers().firstValue("authorization")).hasValue("Basic YW5uOnBAc3M=");
    }

    @Test
    void retriesForDaysUnderOneIdAndThenKeepsADeadLetter() throws IOException {
        app.answers(500);
        start(app.toml("app"));
        deliver(Mails.plain("hello"));
        Duration waited = Duration.ZERO;
        for (int attempt = 1; attempt <= 10; attempt++) {
            app.awaitCalls(attempt);
            Duration wait = Duration.between(
                    clock.instant(),
                    Instant.parse(awaitJob("waiting").get("due_at").asString()));
            waited = waited.plus(wait);
            clock.advance(wait);
        }
        JsonNode dead = awaitJob("dead");
        assertThat(waited).isGreaterThan(Duration.ofDays(3));
        assertThat(dead.get("last_error").asString()).isEqualTo("HTTP 500");
        assertThat(http.status("dead_jobs")).isEqualTo(1);

        app.answers(200);
        http.post("/v1/jobs/" + dead.get("id").asString() + "/retry", Map.of());
        awaitNoJobs();
        assertThat(app.calls())
                .hasSize(12)
                .extracting(Application.Call::id)
                .containsOnly(app.calls().getFirst().id());
    }

    @Test
    void aRedirectIsAFailureAndItsDeadLetterCanBeDropped() throws IOException {
        Application elsewhere = closing(new Application());
        app.behaves(exchange -> {
            exchange.getResponseHeaders().add("Location", elsewhere.url());
            exchange.sendResponseHeaders(307, -1);
        });
        start(app.toml("app") + "retries = []");
        deliver(Mails.plain("hello"));
        http.post("/v1/jobs/" + awaitJob("dead").get("id").asString() + "/drop", Map.of());
        assertThat(http.all("/v1/jobs?")).isEmpty();
        assertThat(elsewhere.calls()).isEmpty();
    }

    @Test
    void honoursRetryAfter() throws IOException {
        app.behaves(exchange -> {
            exchange.getResponseHeaders().add("Retry-After", "7200");
            exchange.sendResponseHeaders(429, -1);
        });
        start(app.toml("app"));
        deliver(Mails.plain("hello"));
        assertThat(Instant.parse(awaitJob("waiting").get("due_at").asString()))
                .isAfter(clock.instant().plus(Duration.ofMinutes(115)));
    }

    @Test
    void goneHoldsEveryEventUntilTheOperatorResumes() throws IOException {
        app.answers(410);
        start(app.toml("app"));
        deliver(Mails.plain("first"));
        Eventually.holds(() -> assertThat(
                        http.get("/v1/status").at("/subscribers/0/paused").asString())
                .contains("410"));
        app.answers(204);
        start(app.toml("app"));
        deliver(Mails.plain("second"));
        Eventually.holds(() -> assertThat(http.all("/v1/jobs?state=waiting&")).hasSize(2));
        assertThat(app.calls()).hasSize(1);

        http.post("/v1/job-queues/subscriber:app/resume", Map.of());
        awaitNoJobs();
        assertThat(app.calls()).hasSize(3);
    }

    @Test
    void aSubscriberThatHangsDelaysNothingElse() throws IOException {
        Application hanging = closing(new Application());
        var release = new CountDownLatch(1);
        hanging.behaves(exchange -> {
            release.await();
            exchange.sendResponseHeaders(204, -1);
        });
        start(hanging.toml("hanging") + "timeout = '1h'\n" + app.toml("app"));
        for (int i = 0; i < 20; i++) {
            deliver(Mails.plain("mail " + i));
        }
        app.awaitCalls(20);
        assertThat(hanging.awaitCalls(8)).hasSize(8);

        release.countDown();
        awaitNoJobs();
        assertThat(hanging.calls()).extracting(Application.Call::id).hasSize(20).doesNotHaveDuplicates();
    }

    @Test
    void anAnswerThatNeverEndsTimesOut() throws IOException {
        app.behaves(exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().flush();
            new CountDownLatch(1).await();
        });
        start(app.toml("app") + "timeout = '300ms'\nretries = []");
        deliver(Mails.plain("hello"));
        assertThat(awaitJob("dead").get("last_error").asString())
                .contains("no answer")
                .doesNotContain("/hooks");
    }

    @Test
    void aNewSubscriberHearsOnlyWhatIsNewAndOneThatReturnsMissesNothing() throws IOException {
        start("");
        deliver(Mails.plain("before"));
        start(app.toml("app"));
        start("");
        deliver(Mails.plain("while away"));
        start(app.toml("app"));
        awaitNoJobs();
        assertThat(app.calls())
                .extracting(call -> call.event().at("/data/subject").asString())
                .containsExactly("while away");
    }

    @Test
    void aMailboxFilterLetsAddressEventsThroughAndAReplayIgnoresIt() throws IOException {
        Application other = closing(new Application());
        start("bounces.threshold = 0\n[[mailbox]]\nname = 'help'\naddresses = ['help@app.example']\n" + app.toml("app")
                + "mailboxes = ['help']\n" + other.toml("other"));
        String bounce = deliver(Mails.userUnknown("ann@people.example"));
        http.ingest("to=help@app.example", Mails.plain("hello"));
        other.awaitCalls(4);
        awaitNoJobs();
        assertThat(app.calls())
                .extracting(Application.Call::type)
                .containsExactlyInAnyOrder("address.disabled", "message.received");

        Http.json(http.send("POST", "/v1/messages/" + bounce + "/replay", "{\"subscriber\": \"app\"}"), 202);
        Application.Call replay = app.awaitCalls(3).getLast();
        assertThat(replay.body()).contains("\"replay\":true", "\"kind\":\"bounce\"");
        assertThat(other.calls()).extracting(Application.Call::id).hasSize(4).doesNotContain(replay.id());
    }

    @Test
    void aFullQueuePausesTheCursor() throws Exception {
        start(app.toml("app") + "max_pending = 100");
        sql("""
                WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
                INSERT INTO jobs (queue, job_key, payload, state, created_at, due_at, attempts, level, rank)
                SELECT 'subscriber:app', 'filler ' || i, '', 'waiting', 0, 9000000000000000, 1, 'amber', 0 FROM n
                """.formatted(100));
        deliver(Mails.plain("held back"));
        Thread.sleep(Loop.POLL.multipliedBy(2));
        assertThat(http.get("/v1/status").at("/subscribers/0/behind").asInt()).isEqualTo(1);
        sql("DELETE FROM jobs");
        assertThat(app.awaitCalls(1).getFirst().event().at("/data/subject").asString())
                .isEqualTo("held back");
    }
}
