package io.mailweir.torture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Application;
import io.mailweir.testing.Archive;
import io.mailweir.testing.Dovecot;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Http;
import io.mailweir.testing.Invariant;
import io.mailweir.testing.SmtpClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import tools.jackson.databind.JsonNode;

/** What was sent and what was acknowledged, kept apart from the service, and held against it afterwards. */
final class Ledger {
    static final String SETTINGS = """
            bounces = {window = '0s', threshold = 999999, reset_after = '3650d', dead_after = 0}
            imap.listen = '127.0.0.1:0'
            mailbox = [{name = 'help', addresses = ['%s']}]
            """.formatted(Invariant.US);

    private final Map<String, String> sentBySubject = new ConcurrentHashMap<>();
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final Map<String, Integer> relayed = new ConcurrentHashMap<>();
    private final Invariant invariant = new Invariant(Duration.ZERO, Duration.ofDays(3650), 999_999, List.of());

    void sending(String mail) {
        sentBySubject.put(Archive.subjectOf(mail), mail);
    }

    void acknowledged(String mail) {
        acknowledged.add(Archive.subjectOf(mail));
    }

    /** Dovecot adds a trace of its own each time. So a mail that it has stored and not acknowledged comes twice, with other bytes. */
    Load.Way through(Dovecot dovecot) {
        return mail -> {
            try (SmtpClient client = dovecot.lmtp()) {
                client.begin("", Dovecot.USER);
                relayed.merge(Archive.subjectOf(mail), 1, Integer::sum);
                client.write(mail + ".\r\n").expect("250");
            }
        };
    }

    int count() {
        return acknowledged.size();
    }

    Invariant invariant() {
        return invariant;
    }

    /** Every acknowledged mail is there once, byte for byte, and nothing that was not sent. */
    void auditMail(Http http) {
        http.awaitIdle();
        List<JsonNode> stored = http.all("/v1/messages?limit=1000&");
        Set<String> missing = new TreeSet<>(acknowledged);
        List<String> subjects =
                stored.stream().map(mail -> mail.get("subject").asString()).toList();
        subjects.forEach(missing::remove);
        assertThat(missing).as("acknowledged and lost").isEmpty();
        subjects.stream()
                .collect(Collectors.groupingBy(subject -> subject, Collectors.counting()))
                .forEach((subject, copies) -> assertThat(copies)
                        .as("copies of " + subject)
                        .isLessThanOrEqualTo(relayed.getOrDefault(subject, 1)));
        for (JsonNode mail : stored) {
            String raw = new String(http.raw(mail.get("id").asString()), UTF_8);
            boolean fetched = raw.startsWith("Return-Path: "); // Dovecot has added its trace
            assertThat(fetched ? raw.substring(raw.indexOf("Subject: ")) : raw)
                    .isEqualTo(sentBySubject.get(mail.get("subject").asString()));
            invariant.stored(mail.get("id").asLong(), raw);
        }
    }

    /** The log has no gap, tells of each mail once, and all of it has reached the subscriber. */
    void auditEvents(Http http, Application app) {
        List<JsonNode> events = http.all("/v1/events?limit=1000&");
        assertThat(events.stream().map(event -> event.get("sequence").asLong()).toList())
                .isEqualTo(LongStream.rangeClosed(1, events.size()).boxed().toList());
        assertThat(events.stream()
                        .filter(event -> event.get("type").asString().equals("message.received"))
                        .map(event -> event.at("/data/id").asString())
                        .toList())
                .doesNotHaveDuplicates()
                .hasSize((int) http.status("messages"));
        Set<String> untold =
                events.stream().map(event -> event.get("id").asString()).collect(Collectors.toCollection(TreeSet::new));
        Eventually.holds(() -> {
            app.calls().forEach(call -> untold.remove(call.id()));
            assertThat(untold).as("events that were not delivered").isEmpty();
        });
        assertThat(http.status("dead_jobs")).isZero();
    }
}
