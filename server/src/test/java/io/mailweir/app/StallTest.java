package io.mailweir.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.mailweir.api.Fact;
import io.mailweir.core.threads.Pool;
import io.mailweir.testing.Derived;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Http;
import io.mailweir.testing.ImapClient;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import io.mailweir.testing.SmtpClient;
import java.io.IOException;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each test holds something in place, and only then has others do their work. One that stalled would never end. */
@Tag("slow")
class StallTest extends ServiceTest {
    /** More than there are carriers, connections to the store or threads in any pool. */
    private static final int MANY = 2 * Runtime.getRuntime().availableProcessors() + 8;

    private static final String SETTINGS =
            "smtp.listen = '127.0.0.1:0'\nimap.listen = '127.0.0.1:0'\nimaps.listen = '127.0.0.1:0'\nsocketmap.listen = '127.0.0.1:0'\n";

    private ImapClient imap() throws IOException {
        ImapClient client = closing(ImapClient.signIn(service.endpoint("imap"), "default", Http.ADMIN_TOKEN));
        client.ok("SELECT INBOX");
        return client;
    }

    private SmtpClient raw(String section) throws IOException {
        return closing(new SmtpClient(service.endpoint(section)));
    }

    private void everyListenerAnswers() throws IOException {
        assertThat(imap().ok("FETCH * ENVELOPE")).hasSize(1);
        assertThat(http.address("ann@people.example").get("score").asInt()).isZero();
        raw("smtp").expect("220");
        assertThat(raw("socketmap").write("12:disabled a@b,x").line()).startsWith("9:NOTFOUND");
    }

    private void mailStillGetsThrough() throws IOException {
        String id = deliver(Mails.plain("Meanwhile"));
        imap().ok("STORE * +FLAGS \\Seen");
        assertThat(http.get("/v1/messages/" + id).get("seen").asBoolean()).isTrue();
        everyListenerAnswers();
    }

    @Test
    void peersThatStopReadingAHugeMailHoldUpNobody() throws IOException {
        start(SETTINGS);
        String huge = Mails.ofSize(20 << 20);
        deliver(huge);
        List<ImapClient> readers = new ArrayList<>();
        for (int i = 0; i < MANY; i++) {
            readers.add(imap().write("t FETCH 1 BODY.PEEK[]\r\n"));
            assertThat(raw("http")
                            .write("GET /v1/messages/1/raw HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer "
                                    + Http.ADMIN_TOKEN + "\r\n\r\n")
                            .line())
                    .contains("200");
        }
        mailStillGetsThrough();
        assertThat(readers.getFirst().line().equals("* 1 FETCH (BODY[] \"" + huge + "\")"))
                .isTrue();
    }

    @Test
    void peersThatStopInTheMiddleHoldUpNobody() throws IOException {
        start(SETTINGS);
        String half = Mails.ofSize(300_000);
        for (int i = 0; i < MANY; i++) {
            lmtp().begin("", "a@app.example").write(half);
            imap().write("t APPEND INBOX {900000+}\r\n" + half);
            raw("http")
                    .write("POST /v1/messages HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer " + Http.ADMIN_TOKEN
                            + "\r\nContent-Length: 900000\r\n\r\n" + half);
            raw("socketmap").write("99:disabled");
            raw("smtp").expect("220").say("STARTTLS", "220");
        }
        for (int i = 0; i < 70; i++) {
            raw("imaps").write(new byte[] {22, 3, 1});
        }
        mailStillGetsThrough();
        SmtpClient secure = raw("imaps");
        assertThatCode(secure::handshake).doesNotThrowAnyException();
        assertThat(secure.line()).startsWith("* OK");
    }

    @Test
    void peersThatNeverPauseHoldUpNobody() throws IOException {
        start(SETTINGS + "max_message_size = '10kB'");
        byte[] endless = "x".repeat(1 << 20).getBytes(UTF_8);
        for (int i = 0; i < 2 * Runtime.getRuntime().availableProcessors(); i++) {
            SmtpClient flood = lmtp().begin("", "a@app.example");
            Thread.ofPlatform().daemon().start(() -> {
                try {
                    while (true) {
                        flood.write(endless);
                    }
                } catch (IOException _) {
                    // The test has ended.
                }
            });
        }
        mailStillGetsThrough();
    }

    @Test
    void offloadedWorkThatNeverPausesHoldsUpNobody() throws Exception {
        start(SETTINGS);
        int carriers = Runtime.getRuntime().availableProcessors();
        var begun = new CountDownLatch(2 * carriers);
        var released = new CountDownLatch(1);
        Supplier<Boolean> work = () -> {
            begun.countDown();
            while (released.getCount() > 0) {
                Thread.onSpinWait();
            }
            return true;
        };
        try (var pool = new Pool("held", carriers)) {
            try {
                for (int i = 0; i < carriers; i++) {
                    Thread.startVirtualThread(() -> pool.call(work));
                    Thread.startVirtualThread(() -> Pool.alone(work));
                }
                begun.await();
                mailStillGetsThrough();
            } finally {
                released.countDown();
            }
        }
    }

    @Test
    void aHeldLockIsWaitedForWhileOthersRead() throws Exception {
        start(SETTINGS);
        deliver(Mails.plain("Before"));
        http.awaitIndexed();
        List<SmtpClient> senders = new ArrayList<>();
        try (Connection other = connect();
                var statement = other.createStatement()) {
            statement.execute(store == Store.SQLITE ? "BEGIN IMMEDIATE" : "BEGIN; LOCK messages IN EXCLUSIVE MODE");
            for (int i = 0; i < MANY; i++) {
                senders.add(lmtp().begin("", "a@app.example").write(Mails.plain("Waits") + ".\r\n"));
            }
            everyListenerAnswers();
            assertThat(http.status("messages")).isOne();
            statement.execute("COMMIT");
        }
        for (SmtpClient sender : senders) {
            sender.expect("250");
        }
    }

    @Test
    void aMailThatHoldsUpProcessingHoldsUpNoConnectionUntilTheBacklogIsFull() throws Exception {
        var begun = new CountDownLatch(1);
        var released = new CountDownLatch(1);
        start(SETTINGS + "max_backlog = 3", Derived.of(new Fact<>("slow", Boolean.class), 1, reader -> {
            if ("Slow".equals(reader.mail().subject())) {
                begun.countDown();
                assertThatCode(released::await).doesNotThrowAnyException();
            }
            return true;
        }));
        closing((AutoCloseable) released::countDown);
        deliver(Mails.plain("Before"));
        http.ingest("", Mails.plain("Slow"));
        begun.await();
        assertThat(lmtp().send("", "a@app.example", Mails.plain("Meanwhile"))).startsWith("250");
        everyListenerAnswers();

        SmtpClient sender = lmtp();
        Eventually.holds(() -> assertThat(sender.send("", "a@app.example", Mails.plain("More")))
                .startsWith("451 4.3.0 Too much mail"));
        Http.json(http.send("POST", "/v1/messages", Mails.plain("More")), 503);
        assertThat(http.get("/v1/status").at("/warnings/0").asString()).contains("max_backlog");
        released.countDown();
        Eventually.holds(() -> assertThat(sender.send("", "a@app.example", Mails.plain("Later")))
                .startsWith("250"));
    }
}
