package io.mailweir.process.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ContentTest extends ServiceTest {
    private String objection(String query, String mail) {
        String id = http.ingest(query, mail);
        http.awaitIdle();
        JsonNode message = http.get("/v1/messages/" + id);
        assertThat(message.get("safe_to_answer").asBoolean())
                .isEqualTo(message.get("unsafe_because").isNull());
        return message.get("unsafe_because").stringValue("none");
    }

    @Test
    void onlyWhatAPersonHasWrittenIsSafeToAnswer() {
        start("[[mailbox]]\nname = 'default'\naddresses = ['help@app.example']");
        Map<String, String> objections = Map.of(
                "From: a@people.example; Auto-Submitted: no; X-Auto-Response-Suppress: DR, RN", "none",
                "From: b@people.example; Auto-Submitted: auto-replied", "automatic",
                "From: c@people.example; List-Id: <talk.example>", "list",
                "From: d@people.example; X-Auto-Response-Suppress: DR, OOF", "declined",
                "From: help@app.example", "own",
                "Subject: from nobody", "no_sender");
        objections.forEach((fields, expected) ->
                assertThat(objection("", Mails.withFields(fields))).as(fields).isEqualTo(expected));
        assertThat(objection("", Mails.userUnknown("ann@people.example"))).isEqualTo("automatic");
        assertThat(objection("from=", Mails.plain("null sender"))).isEqualTo("no_sender");
    }

    @Test
    void oldMailAndSpamAreNotSafeToAnswer() {
        start("");
        Map<String, String> objections = Map.of(
                "From: a@people.example; X-Spam-Flag: YES", "spam",
                "From: b@people.example; X-Spam-Flag: NO; X-Spam-Status: Yes, score=9.1", "spam",
                "From: c@people.example; X-MS-Exchange-Organization-SCL: 6", "spam",
                "From: d@people.example; X-Spam-Flag: NO; X-Spam-Status: No, score=-1; X-MS-Exchange-Organization-SCL: -1",
                        "none");
        objections.forEach((fields, expected) ->
                assertThat(objection("", Mails.withFields(fields))).as(fields).isEqualTo(expected));
        assertThat(Stream.of(900, 8, 6)
                        .map(days -> objection(
                                "received_at=" + clock.instant().minus(Duration.ofDays(days)), Mails.plain("Unread"))))
                .containsExactly("old", "old", "none");
    }

    @Test
    void aFastLoopAndASlowOneAreBothBroken() {
        start("");
        assertThat(IntStream.range(0, 7).mapToObj(_ -> objection("", Mails.plain("Re: ticket"))))
                .containsExactly("none", "none", "none", "none", "none", "looping", "looping");
        assertThat(http.get("/v1/messages/1").get("safe_to_answer").asBoolean()).isTrue();

        clock.advance(Duration.ofDays(2));
        List<String> slow = new ArrayList<>();
        for (int i = 0; i < 21; i++) {
            clock.advance(Duration.ofMinutes(30));
            slow.add(objection("", Mails.plain("Re: ticket")));
        }
        assertThat(slow.indexOf("looping")).isEqualTo(20);
    }

    @Test
    void anAttachmentsNameIsSafeToSaveUnder() {
        start("");
        JsonNode attachment = http.get("/v1/messages/" + http.ingest("", Mails.withAttachment("../../.profile", 10)))
                .at("/attachments/0");
        assertThat(attachment.get("filename").asString()).isEqualTo("_profile");
        assertThat(http.send("GET", attachment.get("url").asString(), "").body())
                .hasSize(10);
        assertThat(Stream.of(
                                "C:\\x\\Grüße 1.pdf",
                                "..",
                                "a/",
                                "NUL.txt",
                                "-rf",
                                "gpj\u202e.exe",
                                "€".repeat(99) + ".txt")
                        .map(FileNames::safe))
                .containsExactly("Grüße 1.pdf", "__", "_", "_NUL.txt", "_rf", "gpj_.exe", "€".repeat(65) + ".txt");
    }

    @Test
    void onlyMailThatMayHaveBeenAFileIsRepaired() throws IOException {
        start("");
        String saved = ingest("", "\uFEFF\nFrom: ann@people.example\rSubject: Saved\r\rText");
        String delivered = deliver("\r\nFrom: boss@app.example\r\nSubject: In the body\r\n");

        assertThat(http.get("/v1/messages/" + saved).get("subject").asString()).isEqualTo("Saved");
        assertThat(http.get("/v1/messages/" + delivered).get("from").isNull()).isTrue();
        String withFile = deliver("X-Odd: a\rb\r\n" + Mails.withAttachment("a.bin", 100));
        assertThat(http.send("GET", "/v1/messages/" + withFile + "/attachments/0", "")
                        .body())
                .hasSize(100);
    }
}
