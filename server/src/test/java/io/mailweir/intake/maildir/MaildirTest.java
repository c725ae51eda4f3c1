package io.mailweir.intake.maildir;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Eventually;
import io.mailweir.testing.Http;
import io.mailweir.testing.Mails;
import io.mailweir.testing.Programs;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MaildirTest extends ServiceTest {
    private static final String SOURCE = "[[source]]\nname = 'inbox'\nurl = 'maildir:box'\n";
    private Path box;

    @BeforeEach
    void create() throws IOException {
        box = folder.resolve("box");
        for (String name : List.of("new", "cur", "tmp")) {
            Files.createDirectories(box.resolve(name));
        }
    }

    private void put(String place, String mail) throws IOException {
        Files.move(Files.writeString(box.resolve("draft"), mail), box.resolve(place));
    }

    private void awaitFiles(String... places) {
        Eventually.holds(() -> {
            try (Stream<Path> files = Files.walk(box)) {
                assertThat(files.filter(Files::isRegularFile)
                                .map(file -> box.relativize(file).toString()))
                        .containsExactlyInAnyOrder(places);
            }
        });
    }

    @Test
    void storedMailGoesToCurWithItsFlags() throws IOException {
        put("new/1,S=99", Mails.plain("new"));
        put("cur/2:2,Fa", Mails.plain("flagged"));
        put("cur/3:2,S", Mails.plain("read"));
        put("tmp/4", Mails.plain("half"));
        start(SOURCE + "every = '1h'");
        awaitFiles("cur/1,S=99:2,S", "cur/2:2,FSa", "cur/3:2,S", "tmp/4");
        put("new/5", Mails.plain("watched"));
        Eventually.holds(() -> assertThat(http.announced()).containsExactlyInAnyOrder("new", "flagged", "watched"));

        start("");
        put("cur/6:2,S", Mails.plain("read meanwhile"));
        put("cur/7:2,S", Mails.plain("from an archive"));
        Files.setLastModifiedTime(box.resolve("cur/7:2,S"), FileTime.from(Instant.parse("2020-01-01T00:00:00Z")));
        Files.move(box.resolve("cur/5:2,S"), box.resolve("cur/5:2,FS"));
        Http.json(http.send("PATCH", "/v1/messages/3", "{\"answered\": true}"), 200);
        start(SOURCE);
        awaitFiles("cur/1,S=99:2,S", "cur/2:2,FSa", "cur/3:2,S", "tmp/4", "cur/5:2,FRS", "cur/6:2,S", "cur/7:2,S");
        assertThat(http.announced()).hasSize(4).endsWith("read meanwhile");
    }

    @Test
    void mailThatCannotBeTakenIsReportedAndTriedAgainLater() throws IOException {
        put("new/empty", "");
        put("new/large", Mails.ofSize(2_000));
        put("new/garbage", "\0\1\2");
        put("new/good", Mails.plain("good"));
        start("max_message_size = '1kB'\n" + SOURCE);
        awaitFiles("new/empty", "new/large", "cur/garbage:2,S", "cur/good:2,S");
        http.awaitSource("stuck", "2");
        assertThat(http.get("/v1/sources/inbox").get("problems").toString()).contains("it is empty", "larger than");

        start("");
        Files.delete(box.resolve("new/empty"));
        start(SOURCE);
        awaitFiles("cur/large:2,S", "cur/garbage:2,S", "cur/good:2,S");
        http.awaitSource("vanished", "1");
    }

    @Test
    void readOnlyRenamesNothingAndTakesEachMailOnce() throws IOException {
        put("new/1", Mails.plain("only"));
        start(SOURCE + "read_only = true\nevery = '100ms'");
        Eventually.holds(() ->
                assertThat(http.get("/v1/sources/inbox").get("cycles").asInt()).isGreaterThan(3));
        assertThat(http.announced()).containsExactly("only");
        awaitFiles("new/1");
    }

    @Test
    void theRecipientComesFromWhatTheServerHasWrittenDown() throws IOException {
        Map<String, String> recipients = Map.of(
                "Delivered-To: box@host.example; X-Original-To: <help+7@app.example>", "support help+7@app.example",
                "Envelope-To: a@host.example, help@app.example", "support help@app.example",
                "Received: by mx.example\n for <help@app.example>;Mon", "support help@app.example",
                "To: ann@people.example; Cc: Help <help@app.example>", "support help@app.example",
                "Delivered-To: box@host.example; To: ann@people.example", "default box@host.example");
        for (Map.Entry<String, String> each : recipients.entrySet()) {
            put("new/" + UUID.randomUUID(), Mails.withFields(each.getKey() + "; Subject: " + each.getValue()));
        }
        start("[[mailbox]]\nname = 'support'\naddresses = ['help@app.example']\n" + SOURCE);

        Eventually.holds(() -> assertThat(http.announced()).hasSize(recipients.size()));
        http.events("message.received")
                .forEach(event -> assertThat(event.at("/data/mailbox").asString() + " "
                                + event.at("/data/envelope/to/0").asString())
                        .isEqualTo(event.at("/data/subject").asString()));
    }

    @Test
    void aBacklogOfSeveralPagesIsStoredAndMarked() throws IOException {
        for (int i = 0; i < 1_100; i++) {
            put("new/" + i, Mails.plain("backlog"));
        }
        start(SOURCE);
        awaitFiles(IntStream.range(0, 1_100).mapToObj(i -> "cur/" + i + ":2,S").toArray(String[]::new));
        assertThat(http.status("messages")).isEqualTo(1_100);
    }

    @Test
    void aNameMayBeUsedAgainAndOneThatIsNoTextOrTooLongBlocksNothing() throws Exception {
        String tooLong = "new/" + "x".repeat(253);
        put(tooLong, Mails.plain("long"));
        put("new/mail.eml", Mails.plain("first"));
        Programs.run(List.of("sh", "-c", "echo Subject: latin > " + box + "/new/$(printf 'h\\351st')"));
        start(SOURCE);
        http.awaitSource("stuck", "1");
        Eventually.holds(() -> assertThat(box.resolve("cur/mail.eml:2,S")).exists());
        http.awaitSource("unfinished", "0");
        put("new/mail.eml", Mails.plain("second"));

        Eventually.holds(() -> assertThat(box.resolve("cur").toFile().list()).hasSize(2));
        assertThat(http.announced()).containsExactlyInAnyOrder("long", "first", "second");
        assertThat(http.get("/v1/sources/inbox").at("/problems/0/error").asString())
                .contains("not UTF-8");
    }
}
