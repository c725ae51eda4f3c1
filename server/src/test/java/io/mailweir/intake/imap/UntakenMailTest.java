package io.mailweir.intake.imap;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.api.Event;
import io.mailweir.api.Handler;
import io.mailweir.testing.Application;
import io.mailweir.testing.Dovecot;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Without {@code processed_folder}, a person's mail stays where people look for it until a subscriber has it. */
class UntakenMailTest extends ServiceTest {
    private static final String PROCESSED = "mail-app-example";

    private Dovecot dovecot;
    private Application app;
    private String source;

    @BeforeEach
    void startServers() throws Exception {
        dovecot = closing(new Dovecot("", Map.of()));
        app = closing(new Application());
        source = "hostname = 'mail.app.example'\n"
                + Dovecot.toml(dovecot.imap()).replace("processed_folder = 'Processed'", "every = '1s'");
    }

    private void awaitProcessed(String... subjects) {
        Eventually.holds(() -> assertThat(dovecot.subjects(PROCESSED, "SEEN")).containsExactlyInAnyOrder(subjects));
    }

    @Test
    void withNoSubscriberOnlyNoticesAreMovedAndALaterOneGetsTheRestByReplay() throws Exception {
        dovecot.deliver(
                Mails.plain("Help"),
                Mails.userUnknown("ann@people.example"),
                Mails.withFields("Subject: Away; Auto-Submitted: auto-replied"));
        start(source);
        http.awaitSource("left", "2");
        awaitProcessed("Delivery report");
        assertThat(dovecot.subjects("INBOX", "UNSEEN")).containsExactly("Help", "Away");

        start(source + app.toml("app"));
        dovecot.deliver(Mails.plain("Later"));
        awaitProcessed("Delivery report", "Later");
        assertThat(dovecot.subjects("INBOX", "UNSEEN")).containsExactly("Help", "Away");

        http.post("/v1/replays", Map.of("subscriber", "app", "kind", "message"), 202);
        awaitProcessed("Delivery report", "Later", "Help");
        assertThat(dovecot.subjects("INBOX", "UNSEEN")).containsExactly("Away");
    }

    @Test
    void aFilterABanOrADeadLetterLeavesMailUnread() throws Exception {
        app.answers(500);
        Application other = closing(new Application());
        start(source + app.toml("app") + "retries = []\n" + other.toml("other")
                + "events = ['address.*', 'message.changed']");
        http.ban("spam@shop.example", true);
        dovecot.deliver(Mails.plain("Help"), Mails.withFields("From: spam@shop.example; Subject: Offer"));
        http.awaitSource("left", "2");
        assertThat(dovecot.subjects("INBOX", "UNSEEN")).containsExactly("Help", "Offer");

        app.answers(204);
        http.post("/v1/jobs/" + http.all("/v1/jobs?").getFirst().get("id").asString() + "/retry", Map.of());
        awaitProcessed("Help");
        assertThat(dovecot.subjects("INBOX", "UNSEEN")).containsExactly("Offer");
    }

    @Test
    void aHandlerTakesMailToo() throws Exception {
        handlers.add(new Handler() {
            @Override
            public String name() {
                return "tickets";
            }

            @Override
            public void handle(Event event) {}
        });
        start(source);
        dovecot.deliver(Mails.plain("Help"));
        awaitProcessed("Help");
    }
}
