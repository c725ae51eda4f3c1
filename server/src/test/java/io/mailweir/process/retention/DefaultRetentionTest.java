package io.mailweir.process.retention;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Dovecot;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Without a setting, nothing goes that may be the only copy of what a person has sent. */
class DefaultRetentionTest extends ServiceTest {
    private String kept(String id) {
        return http.get("/v1/messages/" + id).get("kept").asString();
    }

    /** A bounce loses its text in the pass after 90 days, so a second one shows that a whole pass has ended. */
    private void passMonths() {
        for (int pass = 0; pass < 2; pass++) {
            String witness = ingest("", Mails.userUnknown("witness@people.example"));
            clock.advance(Duration.ofDays(91));
            Eventually.holds(() -> assertThat(kept(witness)).isEqualTo("header"));
        }
    }

    private void awaitFetched(int count) {
        http.awaitSource("imported", String.valueOf(count));
        http.awaitSource("unfinished", "0");
        http.awaitIdle();
    }

    @Test
    void onlyNoticesAndAbsenceNotesThatDeclareThemselvesLoseTheirText() {
        start("");
        List<String> spared = Stream.of(
                        Mails.withAttachment("photo.png", 10),
                        "Auto-Submitted: auto-generated\r\n" + Mails.withAttachment("invoice.pdf", 10),
                        Mails.withFields("From: ann@people.example; Subject: Out of Office: Your order"),
                        "Auto-Submitted: auto-replied\r\n" + Mails.withAttachment("contract.pdf", 10),
                        Mails.withFields(
                                "Return-Path: <>; Auto-Submitted: auto-generated; References: <1@app.example>; Subject: Invoice"))
                .map(mail -> ingest("", mail))
                .toList();
        List<String> reduced = Stream.of(
                        Mails.withFields("From: ann@people.example; Auto-Submitted: auto-replied"),
                        Mails.complaint("ann@people.example", "<1@app.example>"),
                        Mails.report("ann@people.example", "delivered", "2.0.0", "250 ok"))
                .map(mail -> ingest("", mail))
                .toList();
        passMonths();
        assertThat(spared.stream().map(this::kept)).containsOnly("whole");
        assertThat(reduced.stream().map(this::kept)).containsOnly("header");

        start("retention = {attachments = '30d', automatic = '90d'}");
        Eventually.holds(() -> assertThat(spared.stream().map(this::kept))
                .containsExactly("text", "header", "header", "header", "header"));
    }

    @Test
    void attachmentsGoWhileTheirOriginalLiesInAnImapFolder() throws Exception {
        Dovecot dovecot = closing(new Dovecot("", Map.of()));
        dovecot.deliver(
                Mails.withAttachment("stays.png", 10),
                Mails.withAttachment("expunged.png", 10),
                Mails.withAttachment("deleted.png", 10));
        start(Dovecot.toml(dovecot.imap()));
        awaitFetched(3);
        dovecot.session("SELECT Processed", "STORE 2 +FLAGS (\\Deleted)", "EXPUNGE", "STORE 2 +FLAGS (\\Deleted)");
        start(Dovecot.toml(dovecot.imap()).replace("Processed", "Trash"));
        dovecot.deliver(Mails.withAttachment("trashed.png", 10));
        Eventually.holds(() -> assertThat(dovecot.subjects("Trash", "ALL")).hasSize(1));
        awaitFetched(1);

        passMonths();

        assertThat(Stream.of("1", "2", "3", "4")
                        .map(id -> http.get("/v1/messages/" + id))
                        .map(mail -> mail.at("/attachments/0/filename").asString() + " "
                                + mail.get("kept").asString()))
                .containsExactlyInAnyOrder(
                        "stays.png text", "expunged.png whole", "deleted.png whole", "trashed.png whole");
    }

    @Test
    void attachmentsWaitWhileTheirMaildirCannotBeRead() throws IOException {
        Path maildir = folder.resolve("Maildir");
        for (String name : List.of("new", "cur", "tmp")) {
            Files.createDirectories(maildir.resolve(name));
        }
        Files.writeString(maildir.resolve("new/stays"), Mails.withAttachment("stays.png", 10));
        Files.writeString(maildir.resolve("new/removed"), Mails.withAttachment("removed.png", 90_000));
        start("source = [{name = 'inbox', url = 'maildir:Maildir'}]");
        awaitFetched(2);
        Files.delete(maildir.resolve("cur/removed:2,S"));
        Files.move(maildir, folder.resolve("unmounted"));

        passMonths();
        assertThat(Stream.of("1", "2").map(this::kept)).containsOnly("whole");

        Files.move(folder.resolve("unmounted"), maildir);
        passMonths();
        assertThat(Stream.of("1", "2")
                        .map(id -> http.get("/v1/messages/" + id))
                        .map(mail -> mail.at("/attachments/0/filename").asString() + " "
                                + mail.get("kept").asString()))
                .containsExactlyInAnyOrder("stays.png text", "removed.png whole");
    }
}
