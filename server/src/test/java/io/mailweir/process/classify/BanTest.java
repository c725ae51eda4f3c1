package io.mailweir.process.classify;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.api.Fact;
import io.mailweir.testing.Derived;
import io.mailweir.testing.Http;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class BanTest extends ServiceTest {
    private static final String WRITER = "writer@people.example";

    @Test
    void mailThatCameDuringABanIsReadOnceItIsLiftedAndIsNotAnnounced() {
        start(
                "",
                Derived.of(
                        new Fact<>("text", String.class),
                        1,
                        reader -> reader.mail().text()));
        String first =
                ingest("", Mails.withFields("From: help@app.example; Subject: Ticket; Message-ID: <1@app.example>"));
        http.ban(WRITER, true);
        http.ban("relay@far.example", true);
        String reply = ingest("", "In-Reply-To: <1@app.example>\r\n" + Mails.plain("Meanwhile"));
        String twice = ingest("from=relay@far.example", Mails.plain("Banned twice"));
        String bounce = ingest("from=" + WRITER, Mails.userUnknown("ann@people.example"));
        assertThat(http.search("hello")).isEmpty();

        Http.json(http.ban(WRITER, false), 200);

        assertThat(http.search("hello")).containsExactly("Meanwhile");
        JsonNode read = http.get("/v1/messages/" + reply);
        assertThat(read.toString())
                .contains("\"banned\":false", "\"facts\":{\"text\":\"Hello.\\n\"}", "\"safe_to_answer\":true");
        assertThat(read.get("conversation"))
                .isEqualTo(http.get("/v1/messages/" + first).get("conversation"));
        assertThat(http.get("/v1/messages/" + bounce).get("kind").asString()).isEqualTo("bounce");
        assertThat(http.standing("ann@people.example")).isEqualTo("at 1");
        assertThat(http.get("/v1/messages/" + twice).get("banned").asBoolean()).isTrue();

        http.ban("relay@far.example", false);
        assertThat(http.search("hello")).containsExactly("Banned twice", "Meanwhile");
        assertThat(http.announced()).containsExactly("Ticket");
    }

    @Test
    void thoseWhoSendBouncesAndComplaintsCannotBeBanned() {
        start("bounces = {reporters = ['*@feedback.example'], verifier = 'mail.app.example'}");
        for (String sender : List.of(
                "MAILER-DAEMON@far.example",
                "postmaster@far.example",
                "mail.daemon@far.example",
                "MicrosoftExchange329e71ec88ae@far.example",
                "loop@feedback.example")) {
            assertThat(Http.json(http.ban(sender, true), 409).get("detail").asString())
                    .contains("stop them from counting");
            Http.json(http.ban(sender, false), 200);
        }
        Http.json(http.ban("noreply@mailer-daemon.example", true), 200);
    }
}
