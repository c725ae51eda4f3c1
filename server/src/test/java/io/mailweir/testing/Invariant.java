package io.mailweir.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.api.Audience;
import io.mailweir.api.Fact;
import io.mailweir.api.Heading;
import io.mailweir.api.Kind;
import io.mailweir.api.SenderMarks;
import io.mailweir.api.Verdict;
import io.mailweir.testkit.TrialMailbox;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Once idle, the facts equal those of a naive evaluation from scratch. This is that evaluation, for the mailbox {@code help}. */
public final class Invariant {
    public static final String US = "help@app.example";

    private record Sent(long id, Heading heading, Verdict verdict, Audience audience, boolean seen) {}

    private final SortedMap<Long, String> mails = new TreeMap<>();
    private final Set<Long> seen = new HashSet<>();
    private final Set<Long> past = new HashSet<>();
    private final Map<String, Boolean> marks = new ConcurrentHashMap<>();

    public void stored(long id, String raw) {
        mails.put(id, raw);
    }

    public void imported(long id) {
        past.add(id);
    }

    public void marked(String sender, boolean bulk) {
        marks.put(sender, bulk);
    }

    /** Returns whether it is seen now. */
    public boolean toggleSeen(long id) {
        return seen.add(id) || !seen.remove(id);
    }

    public void check(Http http) {
        http.awaitIdle();
        var naive = new TrialMailbox().withAddress(US);
        marks.forEach((sender, bulk) -> naive.mark(sender, new SenderMarks(bulk)));
        List<Sent> all = mails.entrySet().stream()
                .map(each -> {
                    TrialMailbox.Received mail = naive.receive(each.getValue(), US);
                    return new Sent(
                            each.getKey(),
                            mail.fact(Fact.HEADING).orElseThrow(),
                            mail.fact(Fact.VERDICT).orElseThrow(),
                            mail.fact(Fact.AUDIENCE).orElseThrow(),
                            seen.contains(each.getKey()));
                })
                .toList();

        List<JsonNode> messages =
                http.all("/v1/messages?limit=1000&mailbox=help&").reversed();
        assertThat(messages.stream()
                        .map(each -> each.get("kind").asString() + " "
                                + each.get("audience").asString())
                        .toList())
                .isEqualTo(all.stream()
                        .map(each -> each.verdict().kind().id() + " "
                                + each.audience().id())
                        .toList());

        Map<JsonNode, List<Long>> members = messages.stream()
                .collect(Collectors.groupingBy(
                        each -> each.get("conversation"),
                        Collectors.mapping(each -> each.get("id").asLong(), Collectors.toList())));
        assertThat(http.all("/v1/conversations?limit=1000&mailbox=help&").stream()
                        .map(each -> describe(each, members.get(each.get("id"))))
                        .sorted()
                        .toList())
                .containsExactlyElementsOf(components(all).stream()
                        .map(Invariant::describe)
                        .sorted()
                        .toList());

        Map<String, List<Sent>> bounces = all.stream()
                .filter(each -> each.verdict().kind() == Kind.BOUNCE)
                .collect(Collectors.groupingBy(
                        each -> each.verdict().recipients().getFirst().address()));
        long scored = 0;
        for (Map.Entry<String, List<Sent>> address : bounces.entrySet()) {
            long live = address.getValue().stream()
                    .filter(each -> !past.contains(each.id()))
                    .count();
            assertThat(http.address(address.getKey()).get("score").asLong()).isEqualTo(live);
            scored += live;
        }
        assertThat(http.events("bounce.recorded")).hasSize((int) scored);
    }

    private static Collection<List<Sent>> components(List<Sent> mails) {
        Map<String, String> joined = new HashMap<>();
        UnaryOperator<String> root =
                id -> Stream.iterate(id, Objects::nonNull, joined::get).toList().getLast();
        for (Sent mail : mails) {
            Stream.concat(Stream.ofNullable(mail.heading().messageId()), mail.heading().references().stream())
                    .forEach(id -> {
                        if (!root.apply(id).equals(root.apply("mail " + mail.id()))) {
                            joined.put(root.apply("mail " + mail.id()), root.apply(id));
                        }
                    });
        }
        return mails.stream()
                .sorted(Comparator.comparing(each -> each.heading().date()))
                .collect(Collectors.groupingBy(each -> root.apply("mail " + each.id())))
                .values();
    }

    private static String describe(List<Sent> mails) {
        return List.of(
                        mails.stream().map(Sent::id).sorted().toList(),
                        mails.getFirst().heading().subject(),
                        mails.size(),
                        mails.stream().filter(each -> !each.seen()).count(),
                        mails.stream().anyMatch(each -> each.audience().isPersonal()),
                        mails.stream()
                                .flatMap(each -> Stream.concat(
                                        Stream.of(each.heading().from()), each.heading().recipients().stream()))
                                .map(address -> address.toLowerCase(Locale.ROOT))
                                .distinct()
                                .sorted()
                                .toList(),
                        mails.getFirst().heading().date() + " "
                                + mails.getLast().heading().date())
                .toString();
    }

    private static String describe(JsonNode conversation, List<Long> members) {
        return List.of(
                        members,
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
                                + conversation.get("last_at").asString())
                .toString();
    }
}
