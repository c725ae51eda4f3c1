package io.mailweir.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Archive;
import io.mailweir.testing.Http;
import io.mailweir.testing.Invariant;
import io.mailweir.testing.Mails;
import io.mailweir.testing.MailweirProcess;
import io.mailweir.testing.StoreTest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The invariant holds whatever happened on the way. */
class InvariantTest extends StoreTest {
    private final Invariant invariant = new Invariant();
    private final List<Long> sent = new ArrayList<>();
    private MailweirProcess process;
    private Http http;
    private int kills;

    @Test
    void holdsUnderRandomMailImportsMarksFlagsRederivationsAndKills() throws Exception {
        var random = new Random(store.name().hashCode());
        Set<String> conversationIds = new HashSet<>();
        restart();
        for (String mail : Archive.generate(random, 300)) {
            send(mail, random.nextInt(4) == 0);
            act(random);
            if (sent.size() > 100 * (kills + 1) - 40) {
                http.all("/v1/conversations?")
                        .forEach(each -> conversationIds.add(each.get("id").asString()));
                restart();
                kills++;
            }
        }

        invariant.check(http);
        conversationIds.forEach(id -> assertThat(
                        http.get("/v1/conversations/" + id).get("message_count").asInt())
                .isPositive());
        assertThat(http.events("message.received"))
                .extracting(event -> event.at("/data/id").asString())
                .doesNotHaveDuplicates();
        assertThat(http.status("dead_jobs")).isZero();
    }

    private void send(String mail, boolean past) {
        sent.add(Long.valueOf(http.ingest("to=" + Invariant.US + "&imported=" + past, mail)));
        invariant.stored(sent.getLast(), mail);
        if (past) {
            invariant.imported(sent.getLast());
        }
    }

    private void act(Random random) {
        switch (random.nextInt(25)) {
            case 0, 1 -> {
                String sender = Archive.SENDERS.get(random.nextInt(Archive.SENDERS.size()));
                boolean bulk = random.nextBoolean();
                http.mark(sender, bulk);
                invariant.marked(sender, bulk);
            }
            case 2, 3 -> {
                long id = sent.get(random.nextInt(sent.size()));
                Http.json(
                        http.send("PATCH", "/v1/messages/" + id, "{\"seen\": " + invariant.toggleSeen(id) + "}"), 200);
            }
            case 4 -> Http.json(http.send("POST", "/v1/rederivations", "{}"), 202);
            case 5, 6 ->
                send(
                        "Date: 1 Jan 2020 00:00:00 +0000\r\n"
                                + Mails.userUnknown("gone" + random.nextInt(3) + "@people.example"),
                        random.nextInt(3) == 0);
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
        process = closing(new MailweirProcess(
                folder,
                environment,
                "bounces = {window = '0s', threshold = 999}\nmailbox = [{name = 'help', addresses = ['" + Invariant.US
                        + "']}]"));
        http = closing(new Http(process.endpoint("http")));
    }
}
