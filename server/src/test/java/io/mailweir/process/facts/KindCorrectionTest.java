package io.mailweir.process.facts;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.api.Event;
import io.mailweir.api.Fact;
import io.mailweir.api.Handler;
import io.mailweir.api.Kind;
import io.mailweir.testing.Derived;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Http;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class KindCorrectionTest extends ServiceTest {
    private static final String ANN = "ann@people.example";

    private JsonNode correct(String id, String kindInJson) {
        return Http.json(http.send("PATCH", "/v1/messages/" + id, "{\"kind\": " + kindInJson + "}"), 200);
    }

    private String explanation(String id) {
        JsonNode explained = http.get("/v1/messages/" + id + "/explain");
        return explained.get("kind").asString() + ": " + explained.get("rule").asString();
    }

    @Test
    void explainNamesTheRuleThatDecidedTheKind() {
        start("");
        assertThat(Stream.of(
                                Mails.plain("Autoreply not working"),
                                Mails.plain("Out of Office: Your order"),
                                Mails.userUnknown(ANN))
                        .map(mail -> explanation(ingest("", mail))))
                .containsExactly(
                        "message: too little shows a notice or an automatic reply",
                        "auto_reply: the subject opens with the label of an automatic reply",
                        "bounce: the fields of a delivery report");
    }

    @Test
    void aCorrectionIsFollowedByAllThatRestsOnTheKindAndOutlivesRederivation() {
        List<Kind> handled = new CopyOnWriteArrayList<>();
        handlers.add(new Handler() {
            @Override
            public String name() {
                return "tickets";
            }

            @Override
            public void handle(Event event) {
                handled.add(event.message().mail().kind());
            }
        });
        Fact<Kind> seen = new Fact<>("seen_as", Kind.class);
        start("", Derived.of(seen, 1, reader -> reader.mail().kind()));
        String id = ingest("", Mails.plain("Out of office: the setting is missing"));
        Eventually.holds(() -> assertThat(handled).hasSize(1));

        assertThat(correct(id, "\"message\"").toString())
                .contains(
                        "\"kind\":\"message\"",
                        "\"audience\":\"direct\"",
                        "\"safe_to_answer\":true",
                        "\"seen_as\":\"message\"");
        assertThat(http.events("message.changed"))
                .extracting(event -> event.at("/data/kind").asString())
                .containsExactly("message");
        start("", Derived.of(seen, 2, reader -> reader.mail().kind()));
        http.post("/v1/rederivations", Map.of(), 202);
        http.awaitIdle();
        assertThat(explanation(id)).isEqualTo("message: an operator's correction");
        assertThat(http.search("kind:message office")).hasSize(1);
        http.post("/v1/messages/" + id + "/replay", Map.of("subscriber", "tickets"), 202);
        Eventually.holds(() -> assertThat(handled).containsExactly(Kind.AUTO_REPLY, Kind.MESSAGE));

        assertThat(correct(id, "null").get("kind").asString()).isEqualTo("auto_reply");
        assertThat(Http.json(http.send("PATCH", "/v1/messages/" + id, "{\"kind\": \"spam\"}"), 400)
                        .toString())
                .contains("auto_reply");
    }

    @Test
    void aBounceThatIsNoneStopsScoringInEveryMailboxUntilThatIsTakenBack() {
        start("mailbox = [{name = 'help', addresses = ['help@app.example']}]");
        String id = ingest("to=help@app.example,bounces@app.example", Mails.userUnknown(ANN));

        assertThat(correct(id, "\"message\"").get("recipients")).isEmpty();
        http.post("/v1/rederivations", Map.of(), 202);
        http.awaitIdle();
        assertThat(http.standing(ANN)).isEqualTo("at 0");
        assertThat(http.all("/v1/messages?kind=message&")).hasSize(2);

        correct(id, "null");
        assertThat(http.standing(ANN)).isEqualTo("at 1");
    }
}
