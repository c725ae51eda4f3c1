package io.mailweir.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Mails;
import io.mailweir.testing.MailweirProcess;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ImportTest extends ServiceTest {
    private Path archive;

    @BeforeEach
    void writeArchive() throws IOException {
        archive = Files.createDirectories(folder.resolve("archive"));
        String separator = "From MAILER-DAEMON Mon Jan  5 10:00:00 2026\r\n";
        Files.writeString(
                archive.resolve("Old.mbox"),
                separator + Mails.userUnknown("ann@people.example") + "\r\n" + separator + Mails.ofSize(600_000));
        Files.createDirectories(archive.resolve("Work/new"));
        Files.writeString(
                Files.createDirectories(archive.resolve("Work/cur")).resolve("1.host:2,RS"), Mails.plain("read"));
    }

    private Cli mailweir(String... args) {
        Map<String, String> variables = new HashMap<>(environment);
        if (service != null) {
            variables.put("MAILWEIR_HTTP_LISTEN", service.endpoint("http").toString());
        }
        return Cli.run(variables, "", args);
    }

    @Test
    void importedMailIsThePastAndASecondImportAddsNothing() {
        assertThat(mailweir("import", archive.toString()).succeeded())
                .contains("3 imported, 0 there already", "Folders: \"Old\", \"Work\".");
        start("");
        Cli again = mailweir("import", archive.toString());
        assertThat(again.succeeded()).isEqualTo("0 imported, 3 there already, 0 failed.\n");
        assertThat(again.err()).contains("Importing 100%", "3/3");

        http.awaitIdle();
        assertThat(http.status("events")).isZero();
        JsonNode ann = http.address("ann@people.example");
        assertThat(ann.get("score") + " " + ann.at("/last_bounce/reason")).isEqualTo("0 \"user_unknown\"");
        assertThat(http.all("/v1/messages?"))
                .filteredOn(each -> each.get("seen").asBoolean())
                .extracting(each -> each.get("subject").asString() + " "
                        + each.get("received_at").asString())
                .containsExactly("read 2026-01-05T09:30:00Z");
        Cli rederive = mailweir("rederive", "--folder", "Old", "--wait");
        assertThat(rederive.succeeded()).containsPattern("state +done").containsPattern("processed +2");
        assertThat(rederive.err()).contains("Reading 100%");
    }

    @Test
    void liveMailIsAnnouncedAndScoredOnceEvenIfItWasImportedBefore() {
        start("");
        mailweir("import", archive.toString()).succeeded();
        assertThat(mailweir("import", "--live", archive.toString()).succeeded())
                .contains("3 there already", "now announced and scored");
        mailweir("import", "--live", archive.toString()).succeeded();
        http.awaitIdle();
        assertThat(http.events("message.received")).hasSize(3);
        assertThat(http.events("bounce.recorded")).hasSize(1);
        assertThat(http.address("ann@people.example").get("score").asInt()).isEqualTo(1);
    }

    @Test
    void whatCannotBeImportedIsNamedAndTheRestGoesOn() throws IOException {
        start("max_message_size = '100kB'");
        Files.writeString(archive.resolve("notes.txt"), "milk, eggs");
        Cli cli = mailweir("import", archive.toString(), folder + "/gone.eml");
        assertThat(cli.status()).isEqualTo(1);
        assertThat(cli.out()).contains("2 imported, 0 there already, 3 failed");
        assertThat(cli.err())
                .contains(
                        "Old.mbox#2",
                        "larger than",
                        "notes.txt: it does not look like a mail",
                        "gone.eml does not exist");
        assertThat(mailweir("import", "--mailbox", "halp", archive + "/Work").err())
                .contains("mailbox must be one of default");
    }

    @Test
    void aMailProgramsMarksAndTheSeparatorsTimeAreKept() throws IOException {
        start("");
        var mbox = new StringBuilder();
        for (String mark : List.of(
                "X-Mozilla-Status: 0000",
                "X-Mozilla-Status: 0001",
                "X-Mozilla-Status: 0009",
                "X-Mozilla-Status2: 00200000",
                "Status: RO",
                "X-Status: AD")) {
            mbox.append("From - Fri Jan 02 08:00:00 2026\n%s\nSubject: %s\n\nhi\n\n".formatted(mark, mark));
        }
        Path inbox = Files.writeString(folder.resolve("Inbox"), mbox);
        Path trashed = Files.writeString(archive.resolve("Work/cur/2.host:2,ST"), Mails.plain("trashed"));
        assertThat(mailweir("import", inbox.toString(), trashed.toString()).succeeded())
                .contains("3 imported", "4 marked as deleted");
        http.awaitIdle();
        assertThat(http.all("/v1/messages?"))
                .allMatch(each -> each.get("received_at").asString().equals("2026-01-02T08:00:00Z"))
                .extracting(each -> each.get("subject").asString() + " " + each.get("seen"))
                .containsExactlyInAnyOrder(
                        "X-Mozilla-Status: 0000 false", "X-Mozilla-Status: 0001 true", "Status: RO true");
    }

    @Test
    void theSummaryNamesAFewFoldersAndCountsTheRest() throws IOException {
        start("");
        for (String name : List.of("a", "b", "c", "d", "e")) {
            Files.writeString(Files.createDirectory(archive.resolve(name)).resolve("1"), Mails.plain(name));
        }
        assertThat(mailweir("import", archive.toString()).succeeded())
                .contains("Folders: \"Old\", \"Work\", \"a\", \"b\", \"c\" and 2 more.");
    }

    @Test
    @Tag("slow")
    void anImportThatFindsSqliteInUseAdvisesToWait() throws IOException {
        closing(new MailweirProcess(folder, environment, "")).endpoint("http");
        Cli second = mailweir("import", archive.toString());
        if (store == Store.SQLITE) {
            assertThat(second.failedWith(1)).contains("if it is an import, wait");
        } else {
            assertThat(second.succeeded()).contains("3 imported");
        }
    }

    @Test
    void theCommandsShowAndChangeWhatWasDerived() {
        start("");
        mailweir("import", archive + "/Work").succeeded();
        assertThat(mailweir("sender", "bulk", "writer@people.example").succeeded())
                .containsPattern("bulk +yes");
        http.awaitIdle();
        mailweir("message", "seen", "--no", "1").succeeded();
        assertThat(mailweir("explain", "1").succeeded())
                .contains("audience = \"bulk\"", "fact:heading, sender:writer@people.example");
        assertThat(mailweir("conversation", "show", "1").succeeded())
                .containsPattern("unread count +1")
                .containsPattern("personal +no");
        assertThat(mailweir("conversation", "list", "--personal").succeeded()).contains("No conversations");
    }
}
