package io.mailweir.process.returnpath;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import io.mailweir.testing.SmtpClient;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ReturnPathTest extends ServiceTest {
    private static final String ANN = "ann@people.example";
    private static final String SIGNED = "return_path.address = 'bounces@app.example'\nbounces.window = '0'\n";

    private JsonNode issue(String recipient) {
        return http.post("/v1/return-paths", Map.of("recipient", recipient, "context", Map.of("topic", 42)));
    }

    private String returnPath() {
        return issue(ANN).get("return_path").asString();
    }

    private JsonNode lastBounce(String to, String mail) throws IOException {
        deliver(to, mail);
        return http.address(ANN).at("/history/0");
    }

    private int score(String address) {
        return http.address(address).get("score").asInt();
    }

    @Test
    void tagsFitAnyRecipientAndSurviveAChangeOfCase() throws IOException {
        start("return_path.address = '" + "b".repeat(25) + "@app.example'");
        String longest = "ü".repeat(30) + "@" + "d".repeat(60) + ".example";
        JsonNode issued = http.post(
                        "/v1/return-paths",
                        Map.of(
                                "items",
                                List.of(Map.of("recipient", ANN), Map.of("recipient", longest, "essential", true))))
                .at("/items/1");

        assertThat(issued.get("return_path").asString())
                .matches("b+\\+vital-.*")
                .matches("[a-z0-9+-]{1,64}@app.example");
        assertThat(issued.get("reply_to").asString()).matches("[a-z0-9+-]{1,64}@app.example");
        deliver(issued.get("return_path").asString().toUpperCase(Locale.ROOT), Mails.userUnknown(ANN));
        assertThat(score(longest)).isOne();
    }

    @Test
    void aLargeCallAnswersInOrderAndEachTagBelongsToItsRecipient() throws IOException {
        start(SIGNED);
        List<String> recipients = IntStream.range(0, 4_500)
                .mapToObj(i -> "user" + i + "@people.example")
                .toList();
        http.post("/v1/addresses/" + recipients.get(3_210) + "/disable", Map.of());

        JsonNode items = http.post(
                        "/v1/return-paths",
                        Map.of(
                                "items",
                                recipients.stream()
                                        .map(each -> Map.of("recipient", each))
                                        .toList()))
                .get("items");

        assertThat(items).extracting(item -> item.get("recipient").asString()).isEqualTo(recipients);
        assertThat(items).filteredOn(item -> !item.get("may_send").asBoolean()).containsExactly(items.get(3_210));
        for (int i : List.of(0, 2_222, 4_499)) {
            deliver(items.get(i).get("return_path").asString(), Mails.userUnknown(ANN));
            assertThat(score(recipients.get(i))).isOne();
        }
    }

    @Test
    void aBounceIsTiedToItsRecipientWhomeverItsTextNames() throws IOException {
        start(SIGNED);
        JsonNode forwarded = lastBounce(returnPath(), Mails.userUnknown("ann@new.example"));
        assertThat(forwarded.get("evidence").asString()).isEqualTo("signed_return_path");
        assertThat(forwarded.get("final_address").asString()).isEqualTo("ann@new.example");
        assertThat(forwarded.at("/context/topic").asInt()).isEqualTo(42);
        assertThat(score("ann@new.example")).isZero();

        deliver(
                returnPath(),
                Mails.crlf(
                        "From: MAILER-DAEMON@far.example\nSubject: Undelivered Mail Returned to Sender\n\nYour message could not be delivered.\n\n550 5.1.1 User unknown\n"));
        assertThat(score(ANN)).isEqualTo(2);

        String byId = Mails.userUnknown("ann@new.example")
                .replace("<original@app.example>", issue(ANN).get("message_id").asString());
        assertThat(lastBounce("bounces@app.example", byId).get("evidence").asString())
                .isEqualTo("signed_message_id");
        assertThat(score(ANN)).isEqualTo(3);
    }

    @Test
    void theSameBytesToASecondReturnPathAreAboutItsRecipient() throws IOException {
        start(SIGNED);
        String bounce = Mails.userUnknown("team@new.example");
        deliver(returnPath(), bounce);
        deliver(issue("bob@people.example").get("return_path").asString(), bounce);
        assertThat(List.of(score(ANN), score("bob@people.example"))).containsExactly(1, 1);
    }

    @Test
    void aForgedBounceIsHeldUntilItIsReleasedAndTheStatusWarns() throws IOException {
        start(SIGNED + "bounces.threshold = 0");
        String forged = returnPath().replaceFirst("rp-.", "rp-v");
        assertThat(lastBounce(forged, Mails.userUnknown(ANN)).get("evidence").asString())
                .isEqualTo("wrong_signature");
        String id = deliver(Mails.userUnknown(ANN));

        assertThat(score(ANN)).isZero();
        assertThat(http.all("/v1/held-bounces?limit=1&"))
                .hasSize(2)
                .first()
                .extracting(held -> held.get("held_reason").asString())
                .asString()
                .contains("no signed return path");
        assertThat(http.get("/v1/status").at("/warnings/0").asString()).startsWith("2 of the last 2 bounces are held");

        assertThat(http.post("/v1/addresses/" + ANN + "/release", Map.of("message", id))
                        .get("disabled")
                        .asBoolean())
                .isTrue();
        http.post("/v1/rederivations", Map.of(), 202);
        http.awaitIdle();
        assertThat(http.status("held_bounces")).isOne();
        assertThat(score(ANN)).isOne();
    }

    @Test
    void aTagOutlivesARotationButNeitherARevocationNorItsLifetime() throws IOException {
        start(SIGNED);
        String old = returnPath();
        http.post("/v1/return-paths/rotate-key", Map.of());
        assertThat(lastBounce(old, Mails.userUnknown(ANN)).get("held").asBoolean())
                .isFalse();

        http.post("/v1/return-paths/rotate-key", Map.of("revoke", true));
        assertThat(lastBounce(old, Mails.userUnknown(ANN)).get("evidence").asString())
                .isEqualTo("wrong_signature");

        String fresh = returnPath();
        clock.advance(Duration.ofDays(91));
        assertThat(lastBounce(fresh, Mails.userUnknown(ANN)).get("evidence").asString())
                .isEqualTo("expired_signature");
        assertThat(http.status("held_bounces")).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"signed, 0, 0", "verp, 1, 0", "any, 1, 1"})
    void trustSaysWhatScores(String trust, int byVerp, int byText) throws IOException {
        start(SIGNED + "bounces.trust = '" + trust + "'");
        deliver("app-bounces+ann+news=people.example@app.example", Mails.userUnknown("ann@new.example"));
        deliver(Mails.userUnknown("bob@people.example"));
        assertThat(List.of(score("ann+news@people.example"), score("bob@people.example")))
                .containsExactly(byVerp, byText);
    }

    @Test
    void aListMembersBounceIsNotTheLists() throws IOException {
        start(SIGNED + "bounces.trust = 'verp'");
        String ours = issue("news@lists.example").get("message_id").asString();
        deliver(
                "news-bounces+ann=people.example@lists.example",
                Mails.userUnknown(ANN).replace("<original@app.example>", ours));
        assertThat(List.of(score(ANN), score("news@lists.example"))).containsExactly(1, 0);
    }

    @Test
    void repliesCarryTheContextAndAnAbsenceNoteDoesNotScore() throws IOException {
        start(SIGNED + "smtp.listen = '127.0.0.1:0'");
        JsonNode issued = issue(ANN);
        SmtpClient stranger = closing(SmtpClient.greeted(service.endpoint("smtp"), "EHLO"));
        assertThat(stranger.send(ANN, issued.get("reply_to").asString(), Mails.plain("Re: topic")))
                .startsWith("250");
        deliver(
                "support@app.example",
                Mails.withFields("From: " + ANN + "; References: <a@b.example> "
                        + issued.get("message_id").asString()));
        deliver(
                issued.get("return_path").asString(),
                Mails.withFields("From: " + ANN + "; Subject: Out of office; Auto-Submitted: auto-replied"));
        deliver("support@app.example", Mails.plain("Unrelated"));

        assertThat(http.events("message.received"))
                .extracting(event -> event.at("/data/context").toString())
                .containsExactly("{\"topic\":42}", "{\"topic\":42}", "{\"topic\":42}", "null");
        assertThat(http.address(ANN).get("history")).isEmpty();
    }

    @Test
    void aWrongRequestNamesItsCause() {
        start("");
        assertThat(http.post("/v1/return-paths", Map.of("recipient", ANN), 409).toString())
                .contains("[return_path]");
        start(SIGNED);
        assertThat(http.post(
                                "/v1/return-paths",
                                Map.of("items", List.of(Map.of("recipient", ANN), Map.of("recipient", "ann"))),
                                400)
                        .toString())
                .contains("items[1]: expected a mail address");
        assertThat(http.post(
                                "/v1/return-paths",
                                Map.of("recipient", ANN, "context", Map.of("a", "x".repeat(5_000))),
                                400)
                        .toString())
                .contains("4096");
        assertThat(http.post(
                                "/v1/return-paths",
                                Map.of("items", Collections.nCopies(10_001, Map.of("recipient", ANN))),
                                400)
                        .toString())
                .contains("10000");
        assertThat(http.post("/v1/return-paths", Map.of("items", Collections.nCopies(10_000, Map.of("recipient", ANN))))
                        .get("items")
                        .findValuesAsString("return_path"))
                .hasSize(10_000)
                .doesNotHaveDuplicates();
    }
}
