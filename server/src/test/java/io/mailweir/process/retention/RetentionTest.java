package io.mailweir.process.retention;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.api.Fact;
import io.mailweir.testing.Application;
import io.mailweir.testing.Derived;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Http;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RetentionTest extends ServiceTest {

    private JsonNode message(String id) {
        return http.get("/v1/messages/" + id);
    }

    private void awaitKept(String id, String kept) {
        Eventually.holds(() -> assertThat(message(id).get("kept").asString()).isEqualTo(kept));
    }

    /** Lets time pass, and waits until a younger mail than all others has lost its attachment and the pass is over. */
    private void passDays(int days) {
        for (int time : List.of(days, 31)) {
            String witness = ingest("", Mails.withAttachment("witness", 10));
            clock.advance(Duration.ofDays(time));
            awaitKept(witness, "text");
        }
    }

    @Test
    void limitsThatTheUserSetsRemoveAttachmentsAndThenAutomaticMailButNoPersonsTextOrArchive() throws IOException {
        start("bounces.threshold = 1\nretention = {attachments = '30d', automatic = '90d'}");
        String mail = Mails.withAttachment("photo.png", 3_000_000);
        String personal = ingest("", mail);
        String plain = ingest("", Mails.withFields("From: noreply@shop.example; Subject: Contact form"));
        String generated = ingest("", Mails.withFields("From: cron@app.example; Auto-Submitted: auto-generated"));
        String archived = ingest("imported=true", Mails.withAttachment("old.png", 10));
        String earlier = ingest("", Mails.userUnknown("ann@people.example"));
        clock.advance(Duration.ofDays(2));
        String last = ingest("", Mails.userUnknown("ann@people.example"));
        JsonNode before = http.get("/v1/messages/" + earlier + "/explain");

        clock.advance(Duration.ofDays(29));
        awaitKept(personal, "text");
        assertThat(message(personal).toString())
                .contains("\"reply_text\":\"Here it is.\"", "\"filename\":\"photo.png\"", "\"url\":null");
        assertThat(Http.json(http.send("GET", "/v1/messages/" + personal + "/attachments/0", ""), 410)
                        .get("detail")
                        .asString())
                .contains("retention");
        assertThat(message(earlier).get("kept").asString()).isEqualTo("whole");
        if (store == Store.SQLITE) {
            Eventually.holds(() -> assertThat(Stream.of("", "-wal")
                            .mapToLong(end -> new File(folder + "/data/mailweir.db" + end).length())
                            .sum())
                    .isLessThan(1_000_000));
        }

        passDays(3_000);
        assertThat(Stream.of(personal, plain, archived, earlier, last, generated)
                        .map(id -> message(id).get("kept").asString()))
                .containsExactly("text", "whole", "whole", "header", "whole", "header");
        assertThat(http.get("/v1/messages/" + earlier + "/explain")).isEqualTo(before);
        assertThat(ingest("", mail)).as("a repeat is still known").isEqualTo(personal);

        http.post("/v1/addresses/ann@people.example/reset", Map.of());
        clock.advance(Duration.ofHours(1));
        awaitKept(last, "header");
        assertThat(http.get("/v1/addresses/ann@people.example?include_raw=true")
                        .at("/last_bounce/raw")
                        .isNull())
                .isTrue();
        Eventually.holds(() -> assertThat(sql("SELECT count(*) FROM bodies")).isEqualTo(http.status("messages")));
    }

    @Test
    void aReducedMailThatComesAgainLiveGetsItsBytesBackForAnotherWhile() throws IOException {
        Application app = closing(new Application());
        start("retention = {personal = '10d', imported = '1d'}\n" + app.toml("app"));
        String mail = Mails.withAttachment("photo.png", 400_000);
        String id = ingest("imported=true", mail);
        String witness = ingest("", Mails.plain("witness"));
        app.awaitCalls(1);
        clock.advance(Duration.ofDays(5));
        awaitKept(id, "header");
        ingest("imported=true", mail);
        assertThat(message(id).get("kept").asString()).isEqualTo("header");

        assertThat(deliver(mail)).isEqualTo(id);
        assertThat(app.awaitCalls(2).getLast().event().at("/data/reply_text").asString())
                .isEqualTo("Here it is.");
        assertThat(http.search("here")).containsExactly("Re: Picture");
        Eventually.holds(() -> assertThat(http.all("/v1/jobs?")).isEmpty());

        clock.advance(Duration.ofDays(6));
        awaitKept(witness, "header");
        assertThat(http.raw(id)).asString(UTF_8).isEqualTo(mail);
        clock.advance(Duration.ofDays(5));
        awaitKept(id, "header");
        Eventually.holds(() -> assertThat(sql("SELECT count(*) FROM bodies")).isEqualTo(2));
    }

    @Test
    void aMailboxHasItsOwnLimitsAndItsMailKeepsItsFactsAndFollowsAMark() {
        String toml =
                "[[mailbox]]\nname = 'brief'\naddresses = ['brief@app.example']\nretention = { personal = '1d', imported = '1d' }";
        Fact<String> text = new Fact<>("text", String.class);
        start(toml, Derived.of(text, 1, reader -> reader.mail().text()));
        String mail = Mails.plain("to both");
        String brief = ingest("to=brief@app.example", mail);
        String lasting = ingest("to=other@app.example", mail);
        String archived = ingest("imported=true&mailbox=brief", Mails.plain("old"));
        clock.advance(Duration.ofDays(1));
        awaitKept(brief, "header");
        awaitKept(archived, "header");
        assertThat(http.raw(lasting)).asString(UTF_8).isEqualTo(mail);

        start(
                toml,
                Derived.of(text, 2, reader -> reader.mail().text()),
                Derived.of(
                        new Fact<>("topic", String.class),
                        1,
                        reader -> reader.mail().subject()));
        http.awaitIdle();
        String run = Http.json(http.send("POST", "/v1/rederivations", "{}"), 202)
                .get("id")
                .asString();
        http.mark("writer@people.example", true);
        http.awaitIdle();
        assertThat(http.get("/v1/rederivations/" + run).toString()).contains("\"unreadable\":0,\"missing\":0");
        assertThat(message(brief).toString())
                .contains(
                        "\"audience\":\"bulk\"",
                        "\"facts\":{\"text\":\"Hello.\\n\",\"topic\":\"to both\"}",
                        "\"text\":null",
                        "\"error\":null");
    }

    @Test
    void aDeadLetterKeepsItsMailAndItsEventUntilItHasSucceeded() throws IOException {
        Application app = closing(new Application());
        app.answers(500);
        environment.remove("MAILWEIR_RETENTION_EVENTS");
        start("retention.attachments = '30d'\n" + app.toml("app") + "retries = []");
        String id = ingest("", Mails.withAttachment("photo.png", 10));
        Eventually.holds(() -> assertThat(http.status("dead_jobs")).isEqualTo(1));
        app.answers(204);
        passDays(100);
        assertThat(message(id).get("kept").asString()).isEqualTo("whole");
        Eventually.holds(() -> assertThat(http.all("/v1/events?")).isEmpty());
        Http.json(http.send("GET", "/v1/events?after=0", ""), 410);

        http.post("/v1/jobs/1/retry", Map.of());
        assertThat(app.awaitCalls(4)
                        .getLast()
                        .event()
                        .at("/data/attachments/0/url")
                        .asString())
                .contains("/attachments/0");
        Eventually.holds(() -> {
            clock.advance(Duration.ofHours(1));
            assertThat(message(id).get("kept").asString()).isEqualTo("text");
            assertThat(sql("SELECT count(*) FROM events")).isZero();
        });
    }
}
