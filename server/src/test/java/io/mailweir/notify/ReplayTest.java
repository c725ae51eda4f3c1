package io.mailweir.notify;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Application;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReplayTest extends ServiceTest {
    private static final String MAILBOXES = "mailbox = [{name = 'help', addresses = ['help@app.example']}]\n";

    private Application app;

    @BeforeEach
    void startApplication() throws IOException {
        app = closing(new Application());
    }

    private List<String> replay(Map<String, String> body) {
        int before = app.calls().size();
        int announced = http.post("/v1/replays", body, 202).get("messages").asInt();
        Eventually.holds(() -> assertThat(http.all("/v1/jobs?")).isEmpty());
        List<String> subjects = app.calls().stream()
                .skip(before)
                .map(call -> call.event().at("/data/subject").asString())
                .sorted()
                .toList();
        assertThat(subjects).hasSize(announced);
        return subjects;
    }

    @Test
    void aSubscriberThatComesLaterGetsEachStoredMailOnceAlsoAcrossARestart() {
        start("");
        IntStream.range(0, 450).parallel().forEach(i -> http.ingest("", Mails.plain("mail " + i)));
        http.awaitIdle();
        app.answers(410);
        start(app.toml("app"));
        assertThat(http.post("/v1/replays", Map.of("subscriber", "app"), 202)
                        .get("messages")
                        .asInt())
                .isEqualTo(450);
        Eventually.holds(() -> assertThat(
                        http.get("/v1/status").at("/subscribers/0/paused").isNull())
                .isFalse());
        assertThat(http.get("/v1/status").at("/subscribers/0/pending").asInt())
                .as("one page, and the job for the next")
                .isEqualTo(201);

        start(app.toml("app"));
        app.answers(204);
        http.post("/v1/job-queues/subscriber:app/resume", Map.of());
        Eventually.holds(() -> assertThat(http.all("/v1/jobs?")).isEmpty());

        assertThat(app.calls().stream().map(Application.Call::id).distinct()).hasSize(450);
        assertThat(app.calls().stream().map(call -> call.event().at("/data/id")).distinct())
                .hasSize(450);
        assertThat(app.calls())
                .allMatch(call -> call.type().equals("message.received")
                        && call.event().get("replay").asBoolean());
    }

    @Test
    void itsFiltersCombineAndLeaveOutBannedMailAndOtherMailboxesThanTheSubscribers() {
        start(MAILBOXES);
        http.ban("spam@shop.example", true);
        ingest("to=help@app.example&received_at=2026-01-01", Mails.plain("January"));
        ingest("to=help@app.example&received_at=2026-02-01", Mails.plain("February"));
        ingest("to=help@app.example&received_at=2026-02-02", Mails.userUnknown("ann@people.example"));
        ingest("to=help@app.example&received_at=2026-03-01", Mails.plain("March"));
        ingest("to=help@app.example&from=spam@shop.example", Mails.plain("Offer"));
        ingest("", Mails.plain("Elsewhere"));
        start(MAILBOXES + app.toml("app") + "mailboxes = ['help']\n[[subscriber]]\nname = 'rpc'\nurl = 'xmlrpc+"
                + app.url() + "'");

        assertThat(replay(Map.of("subscriber", "app")))
                .containsExactly("Delivery report", "February", "January", "March");
        assertThat(replay(Map.of("subscriber", "app", "mailbox", "default"))).containsExactly("Elsewhere");
        assertThat(replay(Map.of("subscriber", "app", "kind", "message", "since", "2026-02-01", "until", "2026-03-01")))
                .containsExactly("February");
        assertThat(http.post("/v1/replays", Map.of("subscriber", "app", "mailbox", "hlep"), 400)
                        .toString())
                .contains("help");
        assertThat(http.post("/v1/replays", Map.of("subscriber", "ap"), 404).toString())
                .contains("app");
        http.post("/v1/replays", Map.of("subscriber", "rpc"), 409);
    }
}
