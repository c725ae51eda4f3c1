package io.mailweir.process;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Eventually;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** No single mail stops the work that goes over all mail. */
class FailingMailTest extends ServiceTest {
    private String warnings() {
        return http.get("/v1/status").get("warnings").toString();
    }

    /** Has the store refuse each such change of a row that belongs to one mail. */
    private void refuseForMail(int id, String change, String table, String column) throws SQLException {
        if (store == Store.SQLITE) {
            sql("CREATE TRIGGER refusal BEFORE %s ON %s WHEN NEW.%s = %d BEGIN SELECT RAISE(ABORT, 'not this one'); END"
                    .formatted(change, table, column, id));
        } else {
            sql("CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'not this one'; END $$");
            sql("CREATE TRIGGER refusal BEFORE %s ON %s FOR EACH ROW WHEN (NEW.%s = %d) EXECUTE FUNCTION refuse()"
                    .formatted(change, table, column, id));
        }
    }

    private void stopRefusing(String table) throws SQLException {
        sql("DROP TRIGGER refusal" + (store == Store.SQLITE ? "" : " ON " + table));
    }

    private void receiveThree() {
        Stream.of("one", "two", "three").forEach(subject -> ingest("", Mails.plain(subject)));
    }

    @Test
    void aMailOfManyLongWordsIsIndexed() {
        start("");
        var random = new Random(1);
        List<String> words = Stream.generate(() -> random.ints(18, 0xac00, 0xd7a3)
                        .mapToObj(Character::toString)
                        .collect(joining()))
                .limit(10_000)
                .toList();
        ingest(
                "",
                Mails.crlf("Subject: Korean\nContent-Type: text/plain; charset=utf-8\n\n" + String.join("\n", words)));
        ingest("", Mails.plain("Later"));
        assertThat(http.search(words.getFirst())).containsExactly("Korean");
        assertThat(http.search("hello")).containsExactly("Later");
        assertThat(warnings()).isEqualTo("[]");
    }

    @Test
    void theIndexerPassesOverOneAndErasureStillFindsIt() throws SQLException {
        start("");
        refuseForMail(2, "INSERT", "participants", "message_id");
        receiveThree();
        assertThat(http.search("hello")).containsExactly("three", "one");
        assertThat(warnings()).contains("search cannot index mail 2", "not this one");
        assertThat(http.post("/v1/addresses/writer@people.example/erase", Map.of("dry_run", true))
                        .get("messages")
                        .asInt())
                .isEqualTo(3);

        stopRefusing("participants");
        http.post("/v1/search/rebuild", Map.of(), 202);
        assertThat(http.search("hello")).hasSize(3);
        assertThat(warnings()).isEqualTo("[]");
    }

    /** Three such mails fill a commit, so one commit fails while the next mails are parsed. */
    @Test
    void aMailThatFailsInTheMiddleOfManyCommitsIsTheOnlyOneLeftOutOfTheIndex() throws SQLException {
        start("");
        IntStream.rangeClosed(1, 20)
                .forEach(id -> ingest(
                        "", Mails.crlf("From: ann@people.example\nSubject: " + id + "\n\n" + "word\n".repeat(10_000))));
        assertThat(http.search("word")).hasSize(20);
        sql("DELETE FROM search");
        refuseForMail(13, "INSERT", "participants", "message_id");

        http.post("/v1/search/rebuild", Map.of(), 202);

        assertThat(http.search("word")).hasSize(19).doesNotContain("13");
        assertThat(warnings()).contains("search cannot index mail 13");
    }

    @Test
    void retentionPassesOverOneAndTriesItAgain() throws SQLException {
        start("retention.personal = '1d'");
        receiveThree();
        refuseForMail(2, "UPDATE", "messages", "id");
        clock.advance(Duration.ofDays(2));
        Eventually.holds(() -> assertThat(warnings()).contains("retention cannot reduce mail 2"));
        assertThat(http.all("/v1/messages?"))
                .extracting(mail -> mail.get("kept").asString())
                .containsExactly("header", "whole", "header");

        stopRefusing("messages");
        clock.advance(Duration.ofDays(1));
        Eventually.holds(() -> assertThat(warnings()).isEqualTo("[]"));
        assertThat(http.get("/v1/messages/2").get("kept").asString()).isEqualTo("header");
    }

    @Test
    void aMarkReachesTheMailBehindOneThatFails() throws SQLException {
        start("");
        receiveThree();
        refuseForMail(2, "UPDATE", "message_facts", "message_id");
        http.mark("writer@people.example", true);
        http.awaitIdle();
        assertThat(http.all("/v1/messages?audience=bulk&"))
                .extracting(mail -> mail.get("subject").asString())
                .containsExactly("three", "one");
        assertThat(warnings()).contains("processing keeps failing on 1 mail");

        stopRefusing("message_facts");
        http.post("/v1/jobs/retry", Map.of("queue", "quarantine"));
        Eventually.holds(
                () -> assertThat(http.all("/v1/messages?audience=bulk&")).hasSize(3));
    }
}
