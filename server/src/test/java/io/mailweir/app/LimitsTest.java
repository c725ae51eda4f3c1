package io.mailweir.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.client.ApiClient;
import io.mailweir.core.Json;
import io.mailweir.testing.Http;
import io.mailweir.testing.Mails;
import io.mailweir.testing.MailweirProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.SocketException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/**
 * Tries each limit just under and far over, against a process with the launcher's heap that ends when that runs out. Time is
 * capped only so that work which grows too fast fails, and does not hang.
 */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
@Tag("slow")
class LimitsTest {
    /** @param passes whether an input of a size is taken whole */
    record Limit(String name, int under, int farOver, Attempt passes) {
        @Override
        public String toString() {
            return name;
        }
    }

    interface Attempt {
        boolean with(int size) throws Exception;
    }

    private static final String ANN = "ann@people.example";

    private static MailweirProcess process;
    private static Http http;

    @BeforeAll
    static void serve(@TempDir Path folder) throws IOException {
        process = MailweirProcess.forHeavyWork(folder, Map.of(), """
                data_dir = '.'
                return_path.address = 'bounces@app.example'
                http = {listen = '127.0.0.1:0', admin_token = '%s'}
                lmtp.listen = '127.0.0.1:0'
                imap.listen = '127.0.0.1:0'
                socketmap.listen = '127.0.0.1:0'
                """.formatted(Http.ADMIN_TOKEN));
        http = new Http(process.endpoint("http"));
    }

    @AfterAll
    static void stop() {
        http.close();
        process.close();
    }

    @ParameterizedTest
    @MethodSource({"ofTheListeners", "ofTheApi", "ofAMail"})
    void justUnderPassesAndFarOverIsRefused(Limit limit) throws Exception {
        assertThat(limit.passes().with(limit.under())).as("just under").isTrue();
        assertThat(limit.passes().with(limit.farOver())).as("far over").isFalse();

        http.awaitIndexed();
        assertThat(http.status("dead_jobs")).isZero();
        assertThat(process.log()).doesNotContain("ERROR");
    }

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    @EnabledIfSystemProperty(
            named = "torture.all",
            matches = "true",
            disabledReason = "it takes a minute, so scripts/torture runs it")
    void soDoTheRowsOfAList() throws Exception {
        justUnderPassesAndFarOverIsRefused(new Limit(
                "rows",
                1_999_999,
                20_000_000,
                n -> posted("/v1/disabled-addresses/import?dry_run=true", "email\n" + "a@b.example\n".repeat(n))));
    }

    static List<Limit> ofTheListeners() {
        String hello = "LHLO client\r\nMAIL FROM:<>\r\n";
        String imap = "a LOGIN default " + Http.ADMIN_TOKEN + "\r\nb EXAMINE INBOX\r\n";
        return List.of(
                new Limit(
                        "a command line",
                        4_096,
                        50 << 20,
                        n -> said("lmtp", "NOOP " + x(n - 7) + "\r\n").contains("250")),
                new Limit(
                        "an address",
                        512,
                        4_000,
                        n -> said("lmtp", hello + "RCPT TO:<" + x(n - 2) + "@b>\r\n")
                                .contains("250 2.1.5")),
                new Limit(
                        "recipients",
                        1_000,
                        100_000,
                        n -> !said("lmtp", hello + "RCPT TO:<a@b>\r\n".repeat(n))
                                .contains("452")),
                new Limit(
                        "wrong commands",
                        19,
                        1_000_000,
                        n -> said("lmtp", "?\r\n".repeat(n) + "NOOP\r\n").contains("250")),
                new Limit(
                        "a mail, all in one line",
                        50 << 20,
                        120 << 20,
                        n -> said("lmtp", hello + "RCPT TO:<a@b>\r\nDATA\r\n\r\n" + x(n - 4) + "\r\n.\r\n")
                                .contains("Stored")),
                new Limit(
                        "a socketmap request",
                        9_999,
                        50 << 20,
                        n -> said("socketmap", n + ":disabled " + x(n - 9) + ",")
                                .contains("NOTFOUND")),
                new Limit(
                        "IMAP before signing in",
                        2_048,
                        50 << 20,
                        n -> said("imap", x(n - 6) + " NOOP\r\n").contains("OK Done")),
                new Limit(
                        "an IMAP command",
                        65_536,
                        50 << 20,
                        n -> said("imap", imap + "c SEARCH TO " + x(n - 13) + "\r\n")
                                .contains("c OK")),
                new Limit(
                        "APPEND",
                        50 << 20,
                        120 << 20,
                        n -> said("imap", imap + "c APPEND Trash {" + n + "+}\r\n\r\n" + "y".repeat(n - 2) + "\r\n")
                                .contains("c OK")),
                new Limit(
                        "nesting in SEARCH",
                        99,
                        30_000,
                        n -> said("imap", imap + "c SEARCH " + "(".repeat(n) + "ALL" + ")".repeat(n) + "\r\n")
                                .contains("c OK")),
                new Limit(
                        "items in FETCH",
                        100,
                        4_000,
                        n -> said(
                                        "imap",
                                        imap + "c UID FETCH 9 ("
                                                + each(n, "BODY[]<%d.1> ").strip() + ")\r\n")
                                .contains("c OK")));
    }

    static List<Limit> ofTheApi() {
        return List.of(
                new Limit(
                        "a JSON body",
                        4 << 20,
                        120 << 20,
                        n -> posted("/v1/addresses/lookup", "{\"addresses\": []}" + " ".repeat(n - 17))),
                new Limit("a posted mail", 50 << 20, 120 << 20, n -> posted("/v1/messages", "\n" + "z".repeat(n - 1))),
                new Limit(
                        "addresses in a look-up",
                        10_000,
                        600_000,
                        n -> posted("/v1/addresses/lookup", Map.of("addresses", Collections.nCopies(n, "a@b")))),
                new Limit(
                        "return paths",
                        10_000,
                        180_000,
                        n -> posted(
                                "/v1/return-paths",
                                Map.of("items", Collections.nCopies(n, Map.of("recipient", "a@b"))))),
                new Limit(
                        "a context",
                        4_096,
                        3_000_000,
                        n -> posted("/v1/return-paths", Map.of("recipient", ANN, "context", Map.of("a", x(n - 8))))),
                new Limit(
                        "a note",
                        500,
                        3_000_000,
                        n -> posted("/v1/addresses/" + ANN + "/disable", Map.of("note", x(n)))),
                new Limit(
                        "a refusal's text",
                        65_536,
                        3_000_000,
                        n -> posted("/v1/smtp-failures", Map.of("address", ANN, "code", 550, "text", x(n)))),
                new Limit(
                        "a folder's name",
                        500,
                        7_000,
                        n -> posted("/v1/messages?folder=" + x(n), Mails.plain("Filed"))),
                new Limit("a page", 1_000, Integer.MAX_VALUE, n -> found("/v1/messages?limit=" + n)),
                new Limit("days of statistics", 366, Integer.MAX_VALUE, n -> found("/v1/statistics?days=" + n)),
                new Limit(
                        "a search, in the longest encoding",
                        1_000,
                        100_000,
                        n -> found("/v1/messages?q=" + ApiClient.encode("語".repeat(n)))),
                new Limit(
                        "a row of a list",
                        99_000,
                        100 << 20,
                        n -> posted("/v1/disabled-addresses/import?dry_run=true", "email,name\n" + ANN + "," + x(n))));
    }

    static List<Limit> ofAMail() {
        String mixed = "Content-Type: multipart/mixed; boundary=b\n\n";
        String report = "Content-Type: multipart/report; boundary=b\n\n--b\nContent-Type: message/delivery-status\n\n";
        String failed = "Final-Recipient: rfc822; u%d@b.example\nAction: failed\nStatus: 5.1.1\n\n";
        return List.of(
                new Limit(
                        "nesting",
                        49,
                        500_000,
                        n -> readWhole(
                                each(n, "Content-Type: multipart/mixed; boundary=b%1$d.\n\n--b%1$d.\n") + "\ntext")),
                new Limit("parts", 1_999, 5_000_000, n -> readWhole(mixed + "--b\n\nx\n".repeat(n) + "--b--\n")),
                new Limit("a field", 255 << 10, 45 << 20, n -> readWhole("To: " + "a@b,".repeat(n / 4) + "\n\ntext")),
                new Limit("fields", 19_999, 5_000_000, n -> readWhole("To: a@b\n".repeat(n) + "\ntext")),
                new Limit(
                        "a header",
                        2_000_000,
                        45 << 20,
                        n -> readWhole(("References: " + "<a@b> ".repeat(3_000) + "\n").repeat(n / 18_013) + "\ntext")),
                new Limit(
                        "text", (8 << 20) - 10, 45 << 20, n -> readWhole("Subject: Re: a\n\n" + "> a\n".repeat(n / 4))),
                new Limit(
                        "HTML",
                        (8 << 20) - 10,
                        45 << 20,
                        n -> readWhole("Subject: Re: a\nContent-Type: text/html\n\n" + "<b>a".repeat(n / 4))),
                new Limit(
                        "a notice's prose",
                        (1 << 20) - 100,
                        7 << 20,
                        n -> readWhole("From: MAILER-DAEMON@b\nSubject: failure notice\n\n"
                                + "a@b.example: no such user\n".repeat(n / 26))),
                new Limit(
                        "a report",
                        (4 << 20) - 100,
                        45 << 20,
                        n -> readWhole(report + each(1, failed) + ("X: " + x(21) + "\n").repeat(n / 25) + "--b--\n")),
                new Limit(
                        "a report's lines",
                        199_990,
                        800_000,
                        n -> readWhole(report + each(1, failed) + "X: y\n".repeat(n) + "--b--\n")),
                new Limit(
                        "a report's recipients",
                        10_000,
                        500_000,
                        n -> readWhole(report + each(n, failed) + "--b--\n")));
    }

    private static String x(int count) {
        return "x".repeat(count);
    }

    private static String each(int count, String form) {
        return IntStream.range(0, count).mapToObj(form::formatted).collect(joining());
    }

    /** All that a listener answers before it hangs up. */
    private static String said(String listener, String text) throws Exception {
        var answer = new ByteArrayOutputStream();
        try (SocketChannel channel =
                SocketChannel.open(process.endpoint(listener).address())) {
            Thread.startVirtualThread(new FutureTask<>(() -> {
                Channels.newOutputStream(channel).write(text.getBytes(UTF_8));
                return channel.shutdownOutput();
            }));
            Channels.newInputStream(channel).transferTo(answer);
        } catch (SocketException _) {
            // It has not waited for the rest.
        }
        return answer.toString(UTF_8);
    }

    private static boolean posted(String path, Object body) throws Exception {
        String text = body instanceof String given ? given : Json.write(body);
        return isTaken("POST " + path, text);
    }

    private static boolean found(String path) throws Exception {
        return isTaken("GET " + path, "");
    }

    private static boolean isTaken(String request, String body) throws Exception {
        String answer = said(
                "http",
                request + " HTTP/1.1\r\nHost: a\r\nConnection: close\r\nAuthorization: Bearer " + Http.ADMIN_TOKEN
                        + "\r\nContent-Length: " + body.length() + "\r\n\r\n" + body);
        assertThat(StringUtils.left(answer, 500)).matches("(?s)HTTP/1.1 [24].*");
        return answer.startsWith("HTTP/1.1 2");
    }

    /** It is stored in any case, and IMAP describes it. */
    private static boolean readWhole(String mail) throws Exception {
        String id = http.ingest("", mail);
        http.awaitIdle();
        JsonNode stored = http.get("/v1/messages?limit=1").at("/items/0");
        assertThat(stored.get("id").asString()).isEqualTo(id);
        String folder = stored.get("kind").asString().equals("message") ? "INBOX" : "Bounces";
        assertThat(said(
                        "imap",
                        "a LOGIN default " + Http.ADMIN_TOKEN + "\r\nb EXAMINE " + folder
                                + "\r\nc UID FETCH * (ENVELOPE BODYSTRUCTURE)\r\n"))
                .contains("BODYSTRUCTURE")
                .endsWith("c OK Done\r\n");
        return http.get("/v1/messages/" + id).get("error").isNull();
    }
}
