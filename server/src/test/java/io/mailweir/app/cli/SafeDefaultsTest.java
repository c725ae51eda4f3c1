package io.mailweir.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Application;
import io.mailweir.testing.Dovecot;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SafeDefaultsTest extends ServiceTest {
    private void configureAndStart(String toml) throws IOException {
        environment.put(
                "MAILWEIR_CONFIG",
                Files.writeString(folder.resolve("mailweir.toml"), toml).toString());
        start(toml);
        environment.put("MAILWEIR_URL", service.localUrl().toString());
    }

    private Cli run(String... args) {
        return Cli.run(environment, "", args);
    }

    @Test
    void someoneWithOnlyAMailboxFindsTheStepThatMakesDisablingAutomatic() throws Exception {
        Dovecot dovecot = closing(new Dovecot("", Map.of()));
        String toml = "bounces.threshold = 0\n" + Dovecot.toml(dovecot.imap());
        configureAndStart(toml);
        assertThat(run("check").succeeded()).contains("return_path.address", "bounces.trust = \"any\"");
        assertThat(run("status").succeeded()).contains("Note: ", "return_path.address", "bounces.trust = \"any\"");

        dovecot.deliver(
                Mails.unproven("ann@people.example"),
                Mails.unproven("bob@people.example"),
                Mails.unproven("cy@people.example"));
        Eventually.holds(() -> assertThat(run("status").succeeded())
                .contains("Warning: 3 addresses are unconfirmed", "bounces.trust = \"any\""));
        assertThat(run("address", "unconfirmed").succeeded()).contains("ann@people.example", "no such user");
        assertThat(run("address", "confirm").failedWith(2)).contains("--all");
        assertThat(run("address", "discard", "ann@people.example").succeeded()).contains("reset: 1");
        assertThat(run("address", "confirm", "--all").succeeded()).contains("disabled: 2");

        configureAndStart("bounces.trust = 'any'\n" + toml);
        dovecot.deliver(Mails.unproven("dee@people.example"));
        Eventually.holds(() -> assertThat(http.standing("dee@people.example")).isEqualTo("disabled at 1"));
        assertThat(run("check").succeeded() + run("status").succeeded()).doesNotContain("bounces.trust");
    }

    @Test
    void anOperatorSeesWhyAMailHasItsKindCorrectsItAndReplaysIt() throws Exception {
        Application app = closing(new Application());
        configureAndStart(app.toml("app") + "events = ['message.received']");
        String id = deliver(Mails.plain("Automatic reply: my order"));

        assertThat(run("explain", id).succeeded())
                .contains("Its kind is auto_reply. Decided by: the subject opens with");
        assertThat(run("message", "kind", id, "message").succeeded()).contains("is message");
        assertThat(run("replay", "app", "--kind", "message", "--since", "1h").succeeded())
                .contains("told of: 1");
        assertThat(app.awaitCalls(2))
                .extracting(call -> call.event().at("/data/kind").asString())
                .containsExactlyInAnyOrder("auto_reply", "message");
        assertThat(run("message", "kind", id, "--no").succeeded()).contains("is auto_reply");
    }
}
