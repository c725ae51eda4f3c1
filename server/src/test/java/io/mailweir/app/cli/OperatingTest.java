package io.mailweir.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.core.Json;
import io.mailweir.testing.Application;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Mails;
import io.mailweir.testing.Programs;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OperatingTest extends ServiceTest {
    private Cli mailweir(String... args) {
        if (service != null) {
            environment.put("MAILWEIR_HTTP_LISTEN", service.endpoint("http").toString());
            environment.put("MAILWEIR_LMTP_LISTEN", service.endpoint("lmtp").toString());
        }
        return Cli.run(environment, "", args);
    }

    @Test
    void showsMailAndAddressesAndResetsOne() throws IOException {
        start("bounces.threshold = 0");
        String bounce = Mails.userUnknown("ann@people.example");
        deliver(bounce);
        deliver(Mails.plain("=?utf-8?q?red=1B[31m=0Arow?="));

        assertThat(mailweir("status").succeeded())
                .containsPattern("messages +2")
                .containsPattern("disabled addresses +1");
        assertThat(mailweir("message").succeeded()).hasLineCount(3).contains("red [31m row");
        assertThat(Json.read(
                                mailweir("message", "list", "--kind", "bounce", "--json")
                                        .succeeded(),
                                JsonNode.class)
                        .get("items"))
                .hasSize(1);
        assertThat(mailweir("message", "show", "1").succeeded())
                .containsPattern("ann@people.example +5.1.1 +user_unknown");
        assertThat(mailweir("message", "raw", "1").succeeded()).isEqualTo(bounce);
        assertThat(mailweir("address").succeeded()).contains("ann@people.example", "no such user");
        assertThat(mailweir("address", "show", "Ann@people.example", "--raw").succeeded())
                .containsPattern("disabled +yes")
                .contains("Reporting-MTA");
        assertThat(mailweir("address", "reset", "ann@people.example").succeeded())
                .containsPattern("disabled +no");
        assertThat(mailweir("address", "lookup", "ann@people.example", "b@c.example")
                        .succeeded())
                .containsPattern("b@c.example +0 +no");
    }

    @Test
    void theAdminTokenIsMadeAtTheFirstStartAndMakesOthers() throws IOException {
        environment.remove("MAILWEIR_HTTP_ADMIN_TOKEN");
        start("");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("data/admin-token"))))
                .isEqualTo("rw-------");
        String token = mailweir("token", "create", "support desk", "--scope", "read,ingest")
                .succeeded()
                .strip();
        assertThat(mailweir("token", "list").succeeded()).containsPattern("support desk +read, ingest");
        mailweir("status", "--token", token).succeeded();
        assertThat(mailweir("token", "list", "--token", token).failedWith(1)).contains("scope admin");
        mailweir("token", "revoke", "1").succeeded();
        assertThat(mailweir("status", "--token", token).failedWith(1)).contains("revoked");
    }

    @Test
    void bashCompletesCommandsAndTheirOptions() throws Exception {
        Path script = Files.writeString(
                folder.resolve("completion"),
                Cli.run(environment, "", "completion").succeeded());

        String offered = Programs.run(
                List.of(
                        "bash",
                        "-c",
                        ". " + script
                                + "; COMP_WORDS=(mailweir restore --n) COMP_CWORD=2 COMP_LINE='mailweir restore --n'; _complete_mailweir; echo ${COMPREPLY[*]}"));

        assertThat(offered).endsWith("--new-ids\n");
    }

    @Test
    void listsAndRetriesDeadLetters() throws IOException {
        Application app = closing(new Application());
        app.answers(503);
        start(app.toml("app") + "retries = []");
        deliver(Mails.plain("hello"));
        Eventually.holds(
                () -> assertThat(mailweir("jobs", "list", "--state", "dead").succeeded())
                        .contains("subscriber:app", "HTTP 503"));
        app.answers(200);
        mailweir("jobs", "retry", "1").succeeded();
        Eventually.holds(() -> assertThat(mailweir("jobs").succeeded()).contains("No jobs"));
        assertThat(mailweir("jobs", "drop", "1").failedWith(1)).contains("no such job");
    }

    @Test
    void initWritesWhatCheckTries() throws IOException {
        FileUtils.deleteDirectory(folder.resolve("data").toFile());
        Path file = folder.resolve("etc/mailweir.toml");
        environment.put("MAILWEIR_CONFIG", file.toString());
        assertThat(mailweir("check").failedWith(2)).contains("does not exist", "mailweir init");
        mailweir("init").succeeded();
        assertThat(mailweir("init").failedWith(1)).contains("left alone");
        assertThat(mailweir("check").succeeded()).doesNotContain("FAILED", "pass");
        assertThat(folder.resolve("data")).doesNotExist();

        start("");
        Application app = closing(new Application());
        Application down = new Application();
        Files.writeString(file, app.toml("app") + down.toml("down"), StandardOpenOption.APPEND);
        down.close();
        Cli check = mailweir("check");
        assertThat(check.status()).isEqualTo(1);
        assertThat(check.out())
                .containsOnlyOnce("FAILED")
                .containsPattern("FAILED +subscriber down .*refused")
                .contains("is served");
        assertThat(app.calls()).extracting(Application.Call::method).containsExactly("HEAD");
    }

    @Test
    void mistakesAreOneLineWithTheirOwnExitStatus() throws IOException {
        environment.put("MAILWEIR_HTTP_LISTEN", "127.0.0.1:" + Programs.freePort());
        assertThat(mailweir("status").failedWith(1)).contains("refused", "mailweir serve");
        assertThat(mailweir("statsu").failedWith(2)).contains("--help");
        assertThat(mailweir("message", "show").failedWith(2)).contains("ID");
        assertThat(mailweir("message", "list", "--kind", "bonce").failedWith(2)).contains("bounce");
        environment.put("MAILWEIR_STORE_URL", "postgresql://u:hunter2@127.0.0.1:" + Programs.freePort() + "/db");
        assertThat(mailweir("serve").failedWith(1))
                .contains("refused", "store.url")
                .doesNotContain("hunter2");
    }

    @Test
    void showsTheQueueBansASenderAndReplaysAMail() throws IOException {
        Application app = closing(new Application());
        app.behaves(_ -> new CountDownLatch(1).await());
        start("[[priority.rule]]\nsubject = 'urgent'\nlevel = 'red'\n" + app.toml("app") + "parallel = 1");
        deliver(Mails.plain("hello"));
        app.awaitCalls(1);
        deliver(Mails.plain("urgent"));

        assertThat(mailweir("message", "replay", "1", "app").succeeded()).contains("tells app of mail 1");
        Eventually.holds(() -> assertThat(mailweir("queue").succeeded())
                .containsPattern("urgent +red")
                .containsPattern("2 +red +\\d+ +subscriber:app.*\\n1 +amber"));
        assertThat(mailweir("queue", "reprioritize").succeeded()).startsWith("0 of 2");
        environment.put(
                "MAILWEIR_CONFIG",
                Files.writeString(folder.resolve("mailweir.toml"), "priority.default = 'purple'")
                        .toString());
        Eventually.holds(() -> assertThat(mailweir("queue").err()).contains("The rules stay as they were", "purple"));
        assertThat(mailweir("sender", "ban", "writer@people.example").succeeded())
                .containsPattern("banned +yes");
        assertThat(mailweir("message", "replay", "1", "app").failedWith(1)).contains("banned");
        assertThat(mailweir("sender", "ban", "*@people.example").failedWith(1)).contains("no pattern");
    }
}
