package io.mailweir.process.privacy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Application;
import io.mailweir.testing.Http;
import io.mailweir.testing.Mails;
import io.mailweir.testing.Programs;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ErasureTest extends ServiceTest {
    private static final String PERSON = "quixote@people.example";
    private static final String OTHER = "donquixote@people.example";

    private JsonNode erase(String address, boolean suppress) {
        return http.post("/v1/addresses/" + address + "/erase", Map.of("suppress", suppress));
    }

    /** Every cell of every table, and on SQLite every byte of its files. */
    private String allThatIsStored() throws Exception {
        var all = new StringBuilder();
        try (Connection connection = connect();
                var tables = connection.getMetaData().getTables(null, null, "%", new String[] {"TABLE"})) {
            while (tables.next()) {
                try (var statement = connection.createStatement();
                        ResultSet rows = statement.executeQuery("SELECT * FROM " + tables.getString("TABLE_NAME"))) {
                    while (rows.next()) {
                        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                            Object cell = rows.getObject(column);
                            all.append(cell instanceof byte[] bytes ? new String(bytes, ISO_8859_1) : cell)
                                    .append('\n');
                        }
                    }
                }
            }
        }
        // Closing a file in this process would drop SQLite's locks on it.
        all.append(Programs.run(
                List.of("sh", "-c", "cat '" + folder + "'/data/mailweir.db* 2>/dev/null | tr -cd ' -~' || true")));
        return all.toString().toLowerCase(Locale.ROOT);
    }

    @Test
    void nothingOfAnErasedPersonIsLeftInTheStoreOrItsFiles() throws Exception {
        Application app = closing(new Application());
        app.answers(500);
        start("return_path.address = 'bounces@app.example'\nbounces = {threshold = 0, trust = 'any'}\n"
                + app.toml("app"));
        List<String> people = IntStream.range(0, 60)
                .mapToObj(i -> (char) ('a' + i % 26) + "x" + i + "zq@home" + i + ".example")
                .toList();
        for (String person : people) {
            String returnPath = http.post(
                            "/v1/return-paths",
                            Map.of("recipient", person, "context", Map.of("name", person.replace('@', ' '))))
                    .get("return_path")
                    .asString();
            http.ingest("to=" + returnPath, Mails.userUnknown("forward@far.example"));
            http.ingest(
                    "from=" + person,
                    Mails.crlf("From: " + person.toUpperCase(Locale.ROOT) + "\nSubject: Diary of " + person
                            + "\nReferences: <t@app.example>\n\n"
                            + (person + "\n").repeat(person.startsWith("ax0") ? 30_000 : 1)));
            http.refuse(person);
            http.mark(person, true);
        }
        http.awaitIndexed();
        assertThat(allThatIsStored()).contains("ax0zq", "home0.example");

        List<String> erased = people.subList(0, 30);
        erased.forEach(person ->
                assertThat(erase(person, true).get("messages").asInt()).isEqualTo(2));

        String left = allThatIsStored();
        assertThat(erased.stream()
                        .flatMap(person -> Stream.of(person.split("@")))
                        .filter(left::contains))
                .isEmpty();
        assertThat(people.subList(30, 60)).allMatch(left::contains);
        assertThat(http.all("/v1/events?limit=1000&")).hasSize((int) http.status("events"));
        assertThat(http.get("/v1/conversations/2").get("message_count").asInt()).isEqualTo(30);
        assertThat(http.get("/v1/statistics").at("/reasons/0/count").asInt()).isEqualTo(60);
    }

    @Test
    void aPersonIsFoundInAnyAddressFieldHoweverLongItIs() throws IOException {
        start("");
        String crowd = IntStream.range(0, 2_500)
                .mapToObj(i -> "other" + i + "@people.example,\n ")
                .collect(joining());
        for (String field : List.of("From: " + OTHER + ", ", "Sender: ", "Bcc: ", "To: " + crowd)) {
            deliver(Mails.withFields(field + PERSON));
        }
        deliver(Mails.withFields("Subject: Theirs; To: " + crowd + OTHER));
        http.awaitIndexed();

        assertThat(erase(PERSON, false).get("messages").asInt()).isEqualTo(4);
        assertThat(http.search("")).containsExactly("Theirs");
    }

    @Test
    void othersKeepTheirMailAndTheirScores() throws IOException {
        start("");
        deliver(Mails.userUnknown(PERSON)
                .replace(
                        "Final-Recipient",
                        "Final-Recipient: rfc822; " + OTHER
                                + "\r\nAction: failed\r\nDiagnostic-Code: smtp; 550 5.1.1 unknown user, like " + PERSON
                                + "\r\n\r\nFinal-Recipient"));
        deliver(Mails.withFields("From: " + OTHER + "; Subject: About " + PERSON));
        deliver(Mails.withFields("From: form@app.example; Reply-To: " + PERSON + "; Subject: Contact form"));
        http.awaitIndexed();

        JsonNode export = http.get("/v1/addresses/" + PERSON + "/export");
        assertThat(export.get("messages").findValuesAsString("subject"))
                .containsExactly("Delivery report", "Contact form");
        assertThat(export.at("/messages/1/raw_base64").binaryValue()).isEqualTo(http.raw("3"));

        assertThat(erase(PERSON, false).toString()).contains("\"messages\":2", "\"mentions\":1");
        assertThat(http.search("")).containsExactly("About " + PERSON);
        assertThat(http.address(PERSON).get("history")).isEmpty();
        JsonNode other = http.get("/v1/addresses/" + OTHER + "?include_raw=true");
        assertThat(other.get("score").asInt()).isOne();
        assertThat(other.toString().replace(OTHER, "")).doesNotContain(PERSON);
        assertThat(http.events("bounce.recorded")).singleElement().asString().contains(OTHER, "like erased@");
    }

    @Test
    void aSuppressedPersonStaysDisabledAndRevisionsKeepRising() {
        start("");
        long revision = http.refuse(PERSON).get("revision").asLong();
        erase(PERSON, true);
        assertThat(http.address(PERSON).get("disabled_reason").asString()).isEqualTo("erased");
        http.post("/v1/addresses/" + PERSON + "/reset", Map.of(), 409);
        assertThat(http.post("/v1/addresses/" + PERSON + "/reset", Map.of("force", true))
                        .get("disabled")
                        .asBoolean())
                .isFalse();

        erase(PERSON, false);
        assertThat(http.address(PERSON).get("disabled").asBoolean()).isFalse();
        assertThat(http.refuse(PERSON).get("revision").asLong()).isGreaterThan(revision + 1);
    }

    @Test
    void deletingAMailTakesBackWhatItHasBrought() throws IOException {
        start("mailbox = [{name = 'help', addresses = ['help@app.example']}]");
        String bounce = Mails.userUnknown(PERSON);
        List<String> ids = List.of(
                deliver(bounce),
                deliver("help@app.example", bounce),
                deliver(Mails.withFields("Subject: first; Message-ID: <1@x>")),
                deliver(Mails.withFields("Subject: bridge; Message-ID: <2@x>; In-Reply-To: <1@x>")),
                deliver(Mails.withFields("Subject: last; In-Reply-To: <2@x>")));

        Http.json(http.send("DELETE", "/v1/messages/" + ids.get(0), ""), 200);
        assertThat(http.address(PERSON).at("/last_bounce/message").asString()).isEqualTo(ids.get(1));
        Http.json(http.send("DELETE", "/v1/messages/" + ids.get(1), ""), 200);
        assertThat(http.address(PERSON).get("score").asInt()).isZero();
        Http.json(http.send("DELETE", "/v1/messages/" + ids.get(3), ""), 200);

        Http.json(http.send("GET", "/v1/messages/" + ids.get(3), ""), 404);
        assertThat(http.all("/v1/conversations?"))
                .extracting(each -> each.get("subject").asString())
                .containsExactlyInAnyOrder("first", "last");
        assertThat(http.search("bridge")).isEmpty();
        assertThat(http.announced()).containsExactly("first", "last");
        assertThat(http.get("/v1/statistics?days=2").toString()).contains("{\"message\":2}", "\"reasons\":[]");
        http.post("/v1/addresses/help@app.example/erase", Map.of(), 409);
    }
}
