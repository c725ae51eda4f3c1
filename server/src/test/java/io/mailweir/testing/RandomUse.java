package io.mailweir.testing;

import io.mailweir.api.Audience;
import io.mailweir.api.Extension;
import io.mailweir.api.Fact;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** Sends mail to a service and acts on it at random, and keeps an {@link Invariant} of all that. */
public final class RandomUse {
    /** The score has its real window and expiry, and a threshold that a few weeks of bounces reach. */
    public static final String SETTINGS = """
            bounces.threshold = 2
            imap.listen = '127.0.0.1:0'
            mailbox = [{name = 'help', addresses = ['%s']}]
            """.formatted(Invariant.US);

    private final Random random;
    private final Invariant invariant = new Invariant(Duration.ofHours(24), Duration.ofDays(7), 2, extensions());
    private final Instant start = Instant.now();
    private final List<Long> stored = new ArrayList<>();

    public RandomUse(Random random) {
        this.random = random;
    }

    /** A user's extensions: one reads another mail's fact, and the other reads that one's and a sender's mark. */
    public static List<Extension<?>> extensions() {
        var parent = new Fact<>("parent_audience", String.class);
        return List.of(
                Derived.of(
                        parent,
                        1,
                        reader -> Optional.ofNullable(reader.mail().inReplyTo())
                                .flatMap(id -> reader.factOf(id, Fact.AUDIENCE))
                                .map(Audience::id)
                                .orElse(null),
                        Fact.AUDIENCE),
                Derived.of(
                        new Fact<>("summary", String.class),
                        1,
                        reader -> reader.fact(parent).orElse("none") + " "
                                + reader.sender(reader.mail().from()).bulk(),
                        parent));
    }

    public Invariant invariant() {
        return invariant;
    }

    /** Mail was received up to 20 days ago, in steps that never meet the edge of a window or of a score's expiry. */
    public void send(Http http, String mail) {
        boolean past = random.nextInt(4) == 0;
        Instant received = start.minus(Duration.ofMinutes(30 + 300L * random.nextInt(96)));
        long id = Long.parseLong(
                http.ingest("to=" + Invariant.US + "&imported=" + past + "&received_at=" + received, mail));
        stored.add(id);
        invariant.stored(id, mail);
        if (past) {
            invariant.imported(id);
        }
    }

    /** Does one thing that a user may do, or nothing. */
    public void act(Http http) {
        switch (random.nextInt(20)) {
            case 0, 1 -> {
                String sender = Archive.SENDERS.get(random.nextInt(Archive.SENDERS.size()));
                boolean bulk = random.nextBoolean();
                http.mark(sender, bulk);
                invariant.marked(sender, bulk);
            }
            case 2, 3 -> {
                long id = stored.get(random.nextInt(stored.size()));
                Http.json(
                        http.send("PATCH", "/v1/messages/" + id, "{\"seen\": " + invariant.toggleSeen(id) + "}"), 200);
            }
            case 4 -> Http.json(http.send("POST", "/v1/rederivations", "{}"), 202);
            case 5, 6, 7, 8 ->
                send(
                        http,
                        "Date: 1 Jan 2020 00:00:00 +0000\r\n"
                                + Mails.userUnknown("gone" + random.nextInt(3) + "@people.example"));
            default -> {}
        }
    }

    public void deleteOne(Http http) {
        long id = stored.remove(random.nextInt(stored.size()));
        Http.json(http.send("DELETE", "/v1/messages/" + id, ""), 200);
        invariant.deleted(id);
    }
}
