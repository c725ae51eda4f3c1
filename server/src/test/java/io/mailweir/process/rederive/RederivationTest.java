package io.mailweir.process.rederive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.api.Fact;
import io.mailweir.testing.Derived;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Http;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RederivationTest extends ServiceTest {
    private static final Fact<String> LABEL = new Fact<>("label", String.class);

    private JsonNode request(String body) {
        return Http.json(http.send("POST", "/v1/rederivations", body), 202);
    }

    private JsonNode finished(JsonNode run) {
        http.awaitIdle();
        JsonNode now = http.get("/v1/rederivations/" + run.get("id").asString());
        assertThat(now.get("state").asString()).isEqualTo("done");
        return now;
    }

    private static String counts(JsonNode run) {
        return Stream.of("total", "processed", "changed", "unreadable", "missing", "disputed")
                .map(field -> field + " " + run.get(field))
                .collect(joining(", "));
    }

    /** Lets a mail read differently from now on, as after an upgrade of the parser. */
    private void rewrite(String id, String mail) throws SQLException {
        try (var update = connect()
                .prepareStatement(
                        "UPDATE bodies SET tail = ? WHERE id = (SELECT body_id FROM messages WHERE id = " + id + ")")) {
            update.setBytes(1, mail.getBytes(UTF_8));
            update.executeUpdate();
        }
        sql("UPDATE messages SET body_size = " + mail.length() + " WHERE id = " + id);
    }

    private void holdRuns() throws SQLException {
        sql("INSERT INTO paused_queues VALUES ('rederivation', 'held by a test')");
    }

    @Test
    void aRunCountsWhatItCannotReadAndRepeatsNothing() throws Exception {
        start("");
        deliver(Mails.userUnknown("ann@people.example"));
        http.ingest("", "no header at all");
        String lost = deliver(Mails.plain("lost"));
        sql("DELETE FROM bodies WHERE id = (SELECT body_id FROM messages WHERE id = " + lost + ")");
        long events = http.status("events");

        assertThat(counts(finished(request(""))))
                .isEqualTo("total 3, processed 3, changed 0, unreadable 1, missing 1, disputed 0");
        assertThat(http.status("events")).isEqualTo(events);
        assertThat(http.address("ann@people.example").get("score").asInt()).isEqualTo(1);
        assertThat(http.get("/v1/messages/" + lost).get("subject").asString()).isEqualTo("lost");
    }

    @Test
    void aBetterReadingCorrectsScoresAndLeavesDecisionsToTheOperator() throws Exception {
        start("bounces.threshold = 0");
        String wrong = deliver(Mails.userUnknown("ann@people.example"));
        String missed = deliver(Mails.plain("missed"));
        rewrite(wrong, Mails.plain("a letter"));
        rewrite(missed, Mails.userUnknown("bob@people.example"));

        assertThat(counts(finished(request("{}"))))
                .isEqualTo("total 2, processed 2, changed 6, unreadable 0, missing 0, disputed 2");
        JsonNode ann = http.address("ann@people.example");
        assertThat(ann.get("score") + " " + ann.get("disabled") + " " + ann.get("last_bounce") + " "
                        + ann.at("/history/0/type"))
                .isEqualTo("0 true null \"disputed\"");
        JsonNode bob = http.address("bob@people.example");
        assertThat(bob.get("score") + " " + bob.get("disabled")).isEqualTo("1 false");
        assertThat(http.events("bounce.recorded")).hasSize(1);
        assertThat(http.events("message.changed"))
                .extracting(event -> event.at("/data/kind").asString())
                .containsExactly("message", "bounce");
    }

    @Test
    void aBetterReadingSplitsAndJoinsConversations() throws Exception {
        start("");
        List<String> ids = Stream.of(
                        "Message-ID: <a@x>", "Message-ID: <b@x>", "References: <a@x> <b@x>", "Message-ID: <c@x>")
                .map(fields -> http.ingest("", Mails.withFields(fields)))
                .toList();
        http.awaitIdle();
        rewrite(ids.get(2), Mails.withFields("References: <b@x> <c@x>"));
        finished(request("{}"));
        assertThat(http.all("/v1/messages?").reversed())
                .extracting(each -> each.get("conversation").asString())
                .containsExactly(ids.get(0), ids.get(1), ids.get(1), ids.get(1));
        assertThat(http.get("/v1/conversations/" + ids.get(3))
                        .get("message_count")
                        .asInt())
                .isEqualTo(3);
    }

    @Test
    void aRunReadsOnlyItsMailboxOrFolder() {
        var label = Derived.of(LABEL, 1, _ -> "");
        start("[[mailbox]]\nname = 'help'\naddresses = ['help@app.example']", label);
        http.ingest("mailbox=help&folder=Old", Mails.plain("both"));
        http.ingest("mailbox=help", Mails.plain("mailbox"));
        http.ingest("folder=Old", Mails.plain("folder"));
        http.awaitIdle();
        label.takeRuns();

        finished(request("{\"mailbox\": \"help\"}"));
        assertThat(label.takeRuns()).containsExactly("both", "mailbox");
        finished(request("{\"folder\": \"Old\"}"));
        assertThat(label.takeRuns()).containsExactly("both", "folder");
        finished(request("{\"folder\": \"Old\", \"mailbox\": \"default\"}"));
        assertThat(label.takeRuns()).containsExactly("folder");
        assertThat(http.send("POST", "/v1/rederivations", "{\"mailbox\": \"halp\"}")
                        .statusCode())
                .isEqualTo(404);
        assertThat(http.send("POST", "/v1/rederivations", "{\"folder\": \"old\"}")
                        .statusCode())
                .isEqualTo(404);
    }

    @Test
    void manyWhoAskAtOnceGetOneRunWhichCanBeCancelled() throws Exception {
        start("");
        holdRuns();
        List<JsonNode> answers;
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            answers = threads.invokeAll(Collections.<Callable<JsonNode>>nCopies(12, () -> request("{}"))).stream()
                    .map(Future::resultNow)
                    .toList();
        }
        String id = answers.getFirst().get("id").asString();
        assertThat(answers)
                .allMatch(answer -> answer.get("id").asString().equals(id)
                        && answer.get("carried").asString().equals("yes"));
        assertThat(answers)
                .filteredOn(answer -> answer.get("started").asBoolean())
                .hasSize(1);
        assertThat(http.all("/v1/jobs?")).hasSize(1);

        assertThat(http.post("/v1/rederivations/" + id + "/cancel", Map.of())
                        .get("state")
                        .asString())
                .isEqualTo("cancelled");
        assertThat(http.all("/v1/jobs?")).isEmpty();
        assertThat(request("{}").get("started").asBoolean()).isTrue();
    }

    @Test
    void askingAgainRepairsARunThatFoundTheQueueFull() throws Exception {
        start("");
        holdRuns();
        for (int i = 0; i < Rederivations.MAX_QUEUED; i++) {
            http.ingest("folder=" + i, Mails.plain("x"));
            request("{\"folder\": \"" + i + "\"}");
        }
        JsonNode first = request("{}");
        assertThat(first.get("started") + " " + first.get("carried")).isEqualTo("true \"queue_full\"");
        assertThat(request("{\"folder\": \"0\"}").get("carried").asString()).isEqualTo("yes");

        http.post("/v1/job-queues/rederivation/resume", Map.of());
        Eventually.holds(() -> assertThat(http.all("/v1/jobs?")).isEmpty());
        JsonNode second = request("{}");
        assertThat(second.get("id") + " " + second.get("started") + " " + second.get("carried"))
                .isEqualTo(first.get("id") + " false \"yes\"");
        assertThat(finished(second).get("processed").asInt()).isEqualTo(Rederivations.MAX_QUEUED);
    }

    @Test
    void aDeadSegmentKeepsItsKeyAndTheAnswerNamesTheCure() throws Exception {
        start("");
        holdRuns();
        request("{}");
        sql("UPDATE jobs SET state = 'dead'");
        sql("DELETE FROM paused_queues");

        JsonNode again = request("{}");
        String job = http.all("/v1/jobs?state=dead&").getFirst().get("id").asString();
        assertThat(again.get("carried").asString()).isEqualTo("dead_lettered");
        assertThat(again.get("cure").asString()).contains("mailweir jobs retry " + job);
        assertThat(http.all("/v1/jobs?")).hasSize(1);
        http.post("/v1/jobs/" + job + "/retry", Map.of());
        finished(again);
    }

    @Test
    void aLongRunIsHandedFromSegmentToSegment() throws Exception {
        start("");
        deliver(Mails.plain("x"));
        sql("""
                INSERT INTO messages (mailbox, hash, size, received_at, stored_at, level, priority, rank, crlf_size, body_id, body_size)
                WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10500)
                SELECT 'box' || i, hash, size, received_at, stored_at, level, priority, rank, crlf_size, body_id, body_size
                FROM n, messages
                """);
        assertThat(finished(request("{}")).get("processed").asInt()).isEqualTo(10_501);
        assertThat(sql("SELECT segment FROM rederivations")).isEqualTo(2);
    }
}
