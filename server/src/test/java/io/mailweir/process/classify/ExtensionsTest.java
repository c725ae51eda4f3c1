package io.mailweir.process.classify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mailweir.api.Audience;
import io.mailweir.api.Fact;
import io.mailweir.testing.Derived;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ExtensionsTest extends ServiceTest {
    private static final Fact<Boolean> PERSONAL = new Fact<>("personal", Boolean.class);
    private static final Fact<String> LABEL = new Fact<>("label", String.class);

    private final Derived<Boolean> personal = Derived.of(
            PERSONAL, 1, reader -> reader.fact(Fact.AUDIENCE).orElseThrow().isPersonal(), Fact.AUDIENCE);
    private final Derived<String> label =
            Derived.of(LABEL, 1, reader -> reader.fact(PERSONAL).orElseThrow() ? "answer" : "skip", PERSONAL);

    private String send(String fields) {
        String id = http.ingest("to=help@app.example", Mails.withFields(fields));
        http.awaitIdle();
        return id;
    }

    private JsonNode message(String id) {
        return http.get("/v1/messages/" + id);
    }

    @Test
    void aMarkReachesThatSendersMailAloneAndStopsWhereNothingChanges() {
        start("", label, personal);
        String letter = send("From: Ann@people.example; To: help@app.example; Subject: letter");
        String list = send("From: ann@people.example; List-Id: <l.example>; Subject: list");
        String other = send("From: bob@people.example; To: help@app.example; Subject: other");
        personal.takeRuns();
        label.takeRuns();
        long runs = http.status("derivations");

        http.mark("ANN@people.example", true);
        http.awaitIdle();
        assertThat(personal.takeRuns()).containsExactly("letter", "list");
        assertThat(label.takeRuns()).containsExactly("letter");
        assertThat(http.status("derivations") - runs).isEqualTo(5);
        assertThat(http.all("/v1/messages?audience=bulk&"))
                .extracting(each -> each.get("id").asString())
                .containsExactly(list, letter);
        assertThat(message(letter).at("/facts/label").asString()).isEqualTo("skip");
        assertThat(http.all("/v1/conversations?personal=true&"))
                .extracting(each -> each.get("id").asString())
                .containsExactly(other);
        assertThat(http.events("message.changed"))
                .extracting(event -> event.at("/data/audience").asString())
                .containsExactly("bulk", "bulk");

        http.mark("ann@people.example", true);
        http.awaitIdle();
        assertThat(personal.takeRuns()).isEmpty();
        http.mark("ann@people.example", false);
        http.awaitIdle();
        assertThat(message(letter).get("audience").asString()).isEqualTo("direct");
    }

    @Test
    void aSenderCanBeMarkedBeforeAnyMailOfTheirs() {
        start("");
        http.mark("ann@people.example", true);
        send("From: ann@people.example; To: help@app.example");
        assertThat(http.events("message.received")
                        .getFirst()
                        .at("/data/audience")
                        .asString())
                .isEqualTo("bulk");
        assertThat(http.events("message.changed")).isEmpty();
        assertThat(http.all("/v1/senders?"))
                .singleElement()
                .hasToString("{\"address\":\"ann@people.example\",\"bulk\":true,\"banned\":false}");
    }

    @Test
    void aMarkThatChangesDuringItsWalkEndsWithItsLastValue() throws Exception {
        var reached = new CountDownLatch(1);
        var resume = new CountDownLatch(1);
        start(
                "",
                Derived.of(
                        LABEL,
                        1,
                        reader -> {
                            if (reader.fact(Fact.AUDIENCE).orElseThrow() == Audience.BULK) {
                                reached.countDown();
                                Eventually.holds(
                                        () -> assertThat(resume.getCount()).isZero());
                            }
                            return "";
                        },
                        Fact.AUDIENCE));
        IntStream.range(0, 600)
                .parallel()
                .forEach(i -> http.ingest("", Mails.withFields("From: ann@people.example; Subject: " + i)));
        http.awaitIdle();
        http.mark("ann@people.example", true);
        reached.await();
        var unmarking = CompletableFuture.runAsync(() -> http.mark("ann@people.example", false));
        Eventually.holds(() -> assertThat(sql("SELECT count(*) FROM commands")).isEqualTo(2));
        resume.countDown();
        unmarking.get();
        http.awaitIdle();
        assertThat(http.all("/v1/messages?audience=bulk&")).isEmpty();
        assertThat(sql("SELECT count(*) FROM walks")).isZero();
    }

    @Test
    void aNewExtensionOrVersionRunsOverStoredMailAndARemovedOneLeaves() {
        start("");
        String id = send("Subject: old");
        start("", personal, label);
        http.awaitIdle();
        assertThat(message(id).get("facts")).hasToString("{\"label\":\"answer\",\"personal\":true}");
        assertThat(personal.takeRuns()).containsExactly("old");

        start("", personal, Derived.of(LABEL, 2, reader -> reader.mail().subject()));
        http.awaitIdle();
        assertThat(message(id).at("/facts/label").asString()).isEqualTo("old");
        assertThat(personal.takeRuns()).isEmpty();
        assertThat(http.status("derivations")).isEqualTo(1);

        start("");
        http.awaitIdle();
        assertThat(message(id).get("facts")).isEmpty();
        assertThat(http.status("events")).isEqualTo(1);
    }

    @Test
    void aMailboxsNewAddressMakesItsMailOurOwn() {
        String mailbox = "[[mailbox]]\nname = 'help'\naddresses = ['help@app.example'%s]";
        start(mailbox.formatted(""));
        String id = send("From: boss@app.example; To: help@app.example");
        start(mailbox.formatted(", 'boss@app.example'"));
        http.awaitIdle();
        assertThat(message(id).get("audience").asString()).isEqualTo("from_me");
    }

    @Test
    void anExtensionThatFailsMarksThatMailAndHarmsNoOther() {
        start("", Derived.of(LABEL, 1, reader -> switch (reader.mail().subject()) {
            case "throws" -> throw new NoClassDefFoundError("lib/Gone");
            case "long" -> "x".repeat(70_000);
            case "undeclared" -> reader.fact(Fact.VERDICT).toString();
            default -> "fine";
        }));
        assertThat(message(send("Subject: throws")).get("error").asString())
                .isEqualTo("label failed: java.lang.NoClassDefFoundError: lib/Gone");
        assertThat(message(send("Subject: long")).get("error").asString()).contains("longer than 65536");
        assertThat(message(send("Subject: undeclared")).get("error").asString())
                .contains("verdict, which its reads() does not name");
        assertThat(message(send("Subject: other")).at("/facts/label").asString())
                .isEqualTo("fine");
        assertThat(http.events("message.received")).hasSize(4);
    }

    @Test
    void extensionsThatDoNotFitTogetherAreRefusedAtStart() {
        assertThatThrownBy(() -> start("", label, Derived.of(PERSONAL, 1, _ -> true, LABEL)))
                .hasMessageContaining("cycle: label -> personal -> label");
        assertThatThrownBy(() -> start("", label))
                .hasMessageContaining("label reads the fact personal, which none makes");
        assertThatThrownBy(() -> start("", personal, personal))
                .hasMessageContaining("two extensions make the fact personal");
    }

    @Test
    void theExampleJarIsFoundAndFollowsAMailThatComesLater() throws Exception {
        Path jars = Files.createDirectories(folder.resolve("data/extensions"));
        Files.writeString(jars.resolve("tickets.jar"), "half a download");
        assertThatThrownBy(() -> start("")).hasMessageContaining("cannot read").hasMessageContaining("tickets.jar");
        packExample(jars.resolve("tickets.jar"));
        Path older = Files.copy(jars.resolve("tickets.jar"), jars.resolve("older.jar"));
        assertThatThrownBy(() -> start("")).hasMessageContaining("is in both older.jar and tickets.jar");
        Files.delete(older);
        System.setProperty("tickets.dir", folder.resolve("tickets").toString());
        start("");
        String reply = send("Subject: Thanks; In-Reply-To: <1@app.example>");
        assertThat(message(reply).at("/facts/ticket").isNull()).isTrue();

        send("Subject: [#1234] Printer on fire; Message-ID: <1@app.example>");
        assertThat(message(reply).at("/facts/ticket").asInt()).isEqualTo(1234);
        assertThat(http.get("/v1/messages/" + reply + "/explain").get("facts"))
                .map(JsonNode::toString)
                .contains("""
                        {"name":"ticket","value":1234,"error":null,"extension":"io.mailweir.example.Ticket","version":1,\
                        "reads":["fact:subject_ticket","fact:heading","message:default/1@app.example/subject_ticket"]}""");
        Eventually.holds(() -> assertThat(folder.resolve("tickets/1234/2.txt")).exists());
    }

    private void packExample(Path jar) throws Exception {
        String main = "../examples/extension/src/main/";
        String classes = folder.resolve("classes").toString();
        String sources = main + "java/io/mailweir/example/";
        Files.delete(jar);
        run(
                "javac",
                "-cp",
                System.getProperty("java.class.path"),
                "-proc:none",
                "-d",
                classes,
                sources + "Ticket.java",
                sources + "TicketFiler.java",
                sources + "SubjectTicket.java");
        run("jar", "-cf", jar.toString(), "-C", classes, ".", "-C", main + "resources", ".");
    }

    private static void run(String tool, String... args) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, args))
                .isZero();
    }
}
