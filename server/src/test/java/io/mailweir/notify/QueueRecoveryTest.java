package io.mailweir.notify;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Application;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class QueueRecoveryTest extends ServiceTest {
    private static final String RECEIVED = "events = ['message.received']\n";

    private Application app;

    @BeforeEach
    void startApplication() throws IOException {
        app = closing(new Application());
    }

    private void receive(int count) {
        IntStream.range(0, count).forEach(i -> http.ingest("", Mails.plain("mail " + i)));
    }

    private List<JsonNode> awaitJobs(int count, String state, int attempts) {
        Eventually.holds(() -> assertThat(http.all("/v1/jobs?"))
                .extracting(job -> job.get("state").asString() + " " + job.get("attempts"))
                .isEqualTo(Collections.nCopies(count, state + " " + attempts)));
        return http.all("/v1/jobs?");
    }

    private long change(String action, Map<String, String> body) {
        return http.post("/v1/jobs/" + action, body).get("jobs").asLong();
    }

    private String warnings() {
        return http.get("/v1/status").get("warnings").toString();
    }

    @Test
    void aRenamedSubscribersCallsAndUnqueuedEventsAreNamedAndHandedOver() {
        app.answers(500);
        start(app.toml("old") + RECEIVED + "retries = ['1h']\nmax_pending = 2");
        receive(5);
        http.awaitIdle();
        String job = awaitJobs(2, "waiting", 1).getFirst().get("id").asString();
        app.answers(204);
        start(app.toml("new") + RECEIVED);

        assertThat(warnings()).contains("the subscriber old is no longer configured, and 5 events wait", "jobs move");
        assertThat(http.post("/v1/jobs/" + job + "/retry", Map.of(), 409).toString())
                .contains("jobs move");
        http.post("/v1/jobs/retry", Map.of("queue", "subscriber:old"), 409);
        http.post("/v1/jobs/move", Map.of("queue", "new", "to", "new"), 409);

        assertThat(change("move", Map.of("queue", "old", "to", "new"))).isEqualTo(5);
        assertThat(app.awaitCalls(7).stream().skip(2).map(Application.Call::id))
                .hasSize(5)
                .doesNotHaveDuplicates();
        assertThat(warnings()).isEqualTo("[]");
    }

    @Test
    void aRemovedSubscribersCallsCanBeDropped() {
        app.answers(500);
        start(app.toml("old") + RECEIVED + "retries = []");
        receive(2);
        awaitJobs(2, "dead", 1);
        start("");
        assertThat(warnings()).contains("2 events wait");

        assertThat(change("drop", Map.of("queue", "old"))).isEqualTo(2);
        assertThat(warnings()).isEqualTo("[]");
    }

    @Test
    void allJobsOfAQueueInOneStateAreRetriedOrDropped() throws IOException {
        Application other = closing(new Application());
        app.answers(500);
        other.answers(500);
        start(app.toml("app") + RECEIVED + "retries = ['1h']\n" + other.toml("other") + RECEIVED + "retries = ['1h']");
        receive(3);
        awaitJobs(6, "waiting", 1);
        for (String queue : List.of("subscriber:app", "other")) {
            assertThat(change("retry", Map.of("queue", queue, "state", "waiting")))
                    .isEqualTo(3);
        }
        awaitJobs(6, "dead", 2);

        http.post("/v1/jobs/drop", Map.of("queue", "other"), 400);
        http.post("/v1/jobs/drop", Map.of("queue", "ohter", "state", "dead"), 404);
        assertThat(change("drop", Map.of("queue", "other", "state", "dead"))).isEqualTo(3);
        app.answers(204);
        assertThat(change("retry", Map.of("queue", "app", "state", "dead"))).isEqualTo(3);
        awaitJobs(0, "", 0);
        assertThat(List.of(app.calls().size(), other.calls().size())).containsExactly(9, 6);
    }

    @Test
    void waitingCallsFollowASuccessButOneThatIsAlwaysRefusedIsNotUsedUp() {
        app.answers(500);
        start(app.toml("app") + RECEIVED + "retries = ['20h']\nparallel = 1");
        http.ingest("", Mails.plain("Refused"));
        receive(3);
        awaitJobs(4, "waiting", 1);

        app.behaves(exchange ->
                exchange.sendResponseHeaders(app.calls().getLast().body().contains("Refused") ? 500 : 204, -1));
        receive(1);
        awaitJobs(1, "waiting", 2);
        receive(3);
        app.awaitCalls(12);
        awaitJobs(1, "waiting", 2);

        clock.advance(Duration.ofHours(23));
        awaitJobs(1, "dead", 3);
    }
}
