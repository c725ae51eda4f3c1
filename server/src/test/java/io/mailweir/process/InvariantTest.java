package io.mailweir.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.api.Audience;
import io.mailweir.api.Fact;
import io.mailweir.api.Heading;
import io.mailweir.api.SenderMarks;
import io.mailweir.testing.Archive;
import io.mailweir.testing.Http;
import io.mailweir.testing.Mails;
import io.mailweir.testing.MailweirProcess;
import io.mailweir.testing.StoreTest;
import io.mailweir.testkit.TrialMailbox;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Once idle, the facts equal those of a naive evaluation from scratch, whatever happened on the way. */
class InvariantTest extends StoreTest {
    private static final String MAILBOX = "[[mailbox]]\nname = 'help'\naddresses = ['help@app.example']\n";
    private static final String US = "help@app.example";

    private record Sent(String raw, Heading heading, Audience audience, boolean seen) {}

    private final SortedMap<Long, String> sent = new TreeMap<>();
    private final Set<Long> seen = new HashSet<>();
    private final TrialMailbox naive = new TrialMailbox().withAddress(US);
    private final Map<String, Integer> bounces = new HashMap<>();
    private final Set<String> conversationIds = new HashSet<>();
    private MailweirProcess process;
    private Http http;

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void holdsUnderRandomMailMarksRederivationsAndKills(long seed) throws Exception {
        var random = new Random(seed);
        restart();
        List<String> archive = Archive.generate(random, 300);
        for (int i = 0; i < archive.size(); i++) {
            sent.put(
                    Long.valueOf(http.ingest("to=" + US + "&imported=" + (random.nextInt(4) == 0), archive.get(i))),
                    archive.get(i));
            act(random);
            if (i % 100 == 60) {
                http.all("/v1/conversations?")
                        .forEach(each -> conversationIds.add(each.get("id").asString()));
                restart();
            }
        }
        http.awaitIdle();

        List<Sent> all = sent.entrySet().stream()
                .map(mail -> evaluate(mail.getKey(), mail.getValue()))
                .toList();
        List<JsonNode> messages = http.all("/v1/messages?mailbox=help&").reversed();
        assertThat(messages)
                .extracting(each -> each.get("audience").asString())
                .isEqualTo(all.stream().map(each -> each.audience().id()).toList());
        assertThat(http.all("/v1/conversations?mailbox=help&"))
                .map(each -> describe(each, messages))
                .containsExactlyInAnyOrderElementsOf(
                        components(all).stream().map(InvariantTest::describe).toList());
        conversationIds.forEach(id -> assertThat(
                        http.get("/v1/conversations/" + id).get("message_count").asInt())
                .isPositive());
        bounces.forEach((address, count) ->
                assertThat(http.address(address).get("score").asInt()).isEqualTo(count));
        assertThat(http.events("bounce.recorded"))
                .hasSize(bounces.values().stream().mapToInt(count -> count).sum());
        assertThat(http.events("message.received"))
                .extracting(event -> event.at("/data/id").asString())
                .doesNotHaveDuplicates();
        assertThat(http.status("dead_jobs")).isZero();
    }

    private void act(Random random) {
        switch (random.nextInt(25)) {
            case 0, 1 -> {
                String sender = Archive.SENDERS.get(random.nextInt(Archive.SENDERS.size()));
                boolean bulk = random.nextBoolean();
                http.mark(sender, bulk);
                naive.mark(sender, new SenderMarks(bulk));
            }
            case 2, 3 -> {
                long id = List.copyOf(sent.keySet()).get(random.nextInt(sent.size()));
                boolean now = seen.add(id) || !seen.remove(id);
                Http.json(http.send("PATCH", "/v1/messages/" + id, "{\"seen\": " + now + "}"), 200);
            }
            case 4 -> Http.json(http.send("POST", "/v1/rederivations", "{}"), 202);
            case 5, 6 -> {
                String address = "gone" + random.nextInt(3) + "@people.example";
                boolean past = random.nextInt(3) == 0;
                http.ingest("imported=" + past, Mails.userUnknown(address));
                bounces.merge(address, past ? 0 : 1, Integer::sum);
            }
            default -> {}
        }
    }

    /** Ends the leases too, which would otherwise be waited for. */
    private void restart() throws Exception {
        if (process != null) {
            process.close();
            sql("DELETE FROM leases");
            sql("UPDATE jobs SET due_at = 0");
        }
        process = closing(
                new MailweirProcess(folder, environment, "bounces.window = '0s'\nbounces.threshold = 999\n" + MAILBOX));
        http = closing(new Http(process.endpoint("http")));
    }

    private Sent evaluate(long id, String raw) {
        TrialMailbox.Received mail = naive.receive(raw, US);
        return new Sent(
                raw,
                mail.fact(Fact.HEADING).orElseThrow(),
                mail.fact(Fact.AUDIENCE).orElseThrow(),
                seen.contains(id));
    }

    private static List<List<Sent>> components(List<Sent> mails) {
        List<List<Sent>> components = new ArrayList<>();
        for (Sent mail : mails) {
            List<List<Sent>> touched = components.stream()
                    .filter(component ->
                            component.stream().anyMatch(other -> !Collections.disjoint(ids(mail), ids(other))))
                    .toList();
            components.removeAll(touched);
            components.add(Stream.concat(touched.stream().flatMap(List::stream), Stream.of(mail))
                    .sorted(Comparator.comparing(each -> each.heading().date()))
                    .toList());
        }
        return components;
    }

    private static List<String> ids(Sent mail) {
        return Stream.concat(Stream.ofNullable(mail.heading().messageId()), mail.heading().references().stream())
                .toList();
    }

    private static List<Object> describe(List<Sent> mails) {
        return List.of(
                mails.stream()
                        .map(each -> Archive.subjectOf(each.raw()))
                        .sorted()
                        .toList(),
                mails.getFirst().heading().subject(),
                mails.size(),
                mails.stream().filter(each -> !each.seen()).count(),
                mails.stream().anyMatch(each -> each.audience().isPersonal()),
                mails.stream()
                        .flatMap(each ->
                                Stream.concat(Stream.of(each.heading().from()), each.heading().recipients().stream()))
                        .distinct()
                        .sorted()
                        .toList(),
                mails.getFirst().heading().date() + " "
                        + mails.getLast().heading().date());
    }

    private static List<Object> describe(JsonNode conversation, List<JsonNode> messages) {
        return List.of(
                messages.stream()
                        .filter(each -> each.get("conversation").equals(conversation.get("id")))
                        .map(each -> each.get("subject").asString())
                        .sorted()
                        .toList(),
                conversation.get("subject").asString(),
                conversation.get("message_count").asInt(),
                conversation.get("unread_count").asLong(),
                conversation.get("personal").asBoolean(),
                conversation
                        .get("participants")
                        .valueStream()
                        .map(JsonNode::asString)
                        .toList(),
                conversation.get("first_at").asString() + " "
                        + conversation.get("last_at").asString());
    }
}
