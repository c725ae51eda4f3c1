package io.mailweir.intake.imap;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Dovecot;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.ImapQuirks;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImapQuirksTest extends ServiceTest {
    private Dovecot dovecot;
    private ImapQuirks server;
    private String toml;

    @BeforeEach
    void startServers() throws Exception {
        dovecot = closing(new Dovecot("", Map.of()));
        server = closing(new ImapQuirks(dovecot.imap()));
        toml = Dovecot.toml(server.endpoint()) + "every = '1s'\n";
    }

    private void awaitAnnounced(String... subjects) {
        Eventually.holds(() -> assertThat(http.announced()).containsExactlyInAnyOrder(subjects));
    }

    @ParameterizedTest
    @ValueSource(strings = {"NO", "OK"})
    void aMailThatAListingLeavesOutIsFetchedWithTheOthers(String end) throws IOException {
        dovecot.deliver(Mails.plain("First"), Mails.plain("Left out"), Mails.plain("Last"));
        server.set((command, line) -> !command.contains("RFC822.SIZE")
                ? line
                : line.contains("(UID 2 ") ? null : line.replaceFirst("^(\\w+) OK", "$1 " + end));
        start(toml);
        awaitAnnounced("First", "Left out", "Last");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void newMailIsTakenWhenUidsAreGivenOutAgainUnderTheSameValidity(int count) throws Exception {
        server.set((_, line) -> line.replaceFirst("\\[UIDVALIDITY \\d+]", "[UIDVALIDITY 7]"));
        dovecot.deliver(Mails.plain("old"), Mails.plain("old"), Mails.plain("old"));
        start(toml);
        Eventually.holds(() -> assertThat(dovecot.subjects("Processed", "ALL")).hasSize(3));
        http.awaitSource("unfinished", "0");
        service.close();
        dovecot.renumber();
        dovecot.deliver(Stream.generate(() -> Mails.plain("new")).limit(count).toArray(String[]::new));

        start(toml);
        Eventually.holds(
                () -> assertThat(http.announced()).filteredOn("new"::equals).hasSize(count));
    }

    @Test
    void aUidThatIsGivenOutAgainIsNoticedWhereMailIsNotMoved() throws Exception {
        server.set((_, line) -> line.replaceFirst("\\[UIDVALIDITY \\d+]", "[UIDVALIDITY 7]"));
        String leaving = toml.replace("processed_folder = 'Processed'", "");
        dovecot.deliver(Mails.plain("old"));
        start(leaving);
        http.awaitSource("left", "1");
        service.close();
        dovecot.session("SELECT INBOX", "STORE 1 +FLAGS (\\Deleted)", "EXPUNGE");
        dovecot.renumber();
        dovecot.deliver(Mails.plain("under the old UID"), Mails.plain("behind it"));

        start(leaving);
        awaitAnnounced("old", "under the old UID", "behind it");
    }

    @Test
    void aMailThatIsTooLargeIsNamedOnceInAnEventAndInAWarningUntilItIsFetched() throws IOException {
        dovecot.deliver(Mails.ofSize(20_000), Mails.plain("Small"));
        start("max_message_size = '10kB'\n" + toml);
        Eventually.holds(() -> assertThat(http.get("/v1/status").get("warnings").toString())
                .contains("source inbox cannot fetch a mail from writer@people.example", "large", "max_message_size"));
        start("max_message_size = '10kB'\n" + toml);
        Eventually.holds(() -> assertThat(
                        http.get("/v1/sources/inbox").at("/problems/0/attempts").asInt())
                .isGreaterThan(2));

        assertThat(http.get("/v1/sources/inbox").at("/problems/0/subject").asString())
                .isEqualTo("large");
        assertThat(http.events("source.mail_stuck"))
                .singleElement()
                .asString()
                .contains(
                        "\"source\":\"inbox\"",
                        "\"sender\":\"writer@people.example\"",
                        "\"subject\":\"large\"",
                        "\"cause\":\"it is larger");

        start(toml);
        awaitAnnounced("large", "Small");
        assertThat(http.get("/v1/status").get("warnings")).isEmpty();
    }

    @Test
    void exchangesBackOffTimeIsWaitedForAndHeldAgainstNoMail() throws IOException {
        dovecot.deliver(Mails.plain("Throttled"));
        server.set((command, line) -> !command.contains("BODY.PEEK")
                ? line
                : line.matches("\\w+ OK.*")
                        ? line.split(" ", 2)[0]
                                + " BAD Request is throttled. Suggested Backoff Time: 300000 milliseconds"
                        : null);
        start(toml);
        http.awaitSource("failing", "true");
        server.set((_, line) -> line);
        clock.advance(Duration.ofSeconds(200));
        Eventually.holds(() -> assertThat(Instant.parse(
                        http.get("/v1/sources/inbox").get("next_cycle_at").asString()))
                .isAfter(clock.instant().plusSeconds(30)));
        ingest("", Mails.plain("Meanwhile"));
        http.awaitIndexed();
        assertThat(server.connections()).isOne();
        assertThat(http.get("/v1/sources/inbox").get("stuck").asInt()).isZero();

        clock.advance(Duration.ofSeconds(100));
        awaitAnnounced("Throttled", "Meanwhile");
    }

    @Test
    void foldersAreFoundInAnyLetterCase() throws IOException {
        dovecot.deliver(Mails.plain("Help"));
        dovecot.session("CREATE PROCESSED", "CREATE Support", "SELECT INBOX", "MOVE 1 Support");
        start(toml.replace(server.endpoint() + "'", server.endpoint() + "/support'"));
        Eventually.holds(() -> assertThat(dovecot.subjects("PROCESSED", "ALL")).containsExactly("Help"));
        assertThat(dovecot.session("LIST \"\" *").toString()).doesNotContain("Processed");
    }
}
