package io.mailweir.intake.smtp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Eventually;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import io.mailweir.testing.SmtpClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class LmtpTest extends ServiceTest {
    private static final String MAILBOXES = """
            mailbox = [{name = "support", addresses = ["support@app.example", "*@help.app.example"]},
                       {name = "sales", addresses = ["sales@bücher.example"]}]
            """;

    @Test
    void advertisesItsExtensionsAndWantsLhlo() throws IOException {
        start("");
        SmtpClient client = closing(new SmtpClient(service.endpoint("lmtp"))).expect("220");
        client.say("MAIL FROM:<>", "503 5.5.1").say("EHLO client.example", "500 5.5.1");
        assertThat(client.write("lhlo client.example\r\n").reply())
                .contains("PIPELINING", "SIZE 52428800", "8BITMIME", "SMTPUTF8", "ENHANCEDSTATUSCODES");
        client.say("RCPT TO:<a@app.example>", "503")
                .say("DATA", "503")
                .say("QUIT", "221")
                .expectClosed();
    }

    @Test
    void answersForEachRecipientAndFilesByTheEnvelope() throws IOException {
        start(MAILBOXES);
        lmtp().write(Mails.crlf("""
                        MAIL FROM:<jörg@people.example> BODY=8BITMIME SMTPUTF8 SIZE=100
                        RCPT TO:<Support+42@App.Example>
                        RCPT TO:<anything@help.app.example>
                        RCPT TO:<>
                        RCPT TO:<@relay.example:sales@xn--bcher-kva.example>
                        RCPT TO:<"odd> name"@elsewhere.example>
                        DATA
                        """))
                .expect("250", "250", "250", "501", "250", "250", "354")
                .write(Mails.plain("Bcc") + ".\r\nNOOP\r\n")
                .expect("250 2.0.0 Stored", "250 2.0.0 Stored", "250 2.0.0 Stored", "250 2.0.0 Stored", "250 2.0.0 OK");

        assertThat(http.all("/v1/messages?"))
                .extracting(message -> message.get("mailbox").asString())
                .containsExactly("default", "sales", "support");
        JsonNode envelope = http.get("/v1/messages/1").get("envelope");
        assertThat(envelope.get("from").asString()).isEqualTo("jörg@people.example");
        assertThat(envelope.get("to"))
                .extracting(JsonNode::asString)
                .containsExactly("Support+42@App.Example", "anything@help.app.example");
        assertThat(envelope.get("greeting").asString()).isEqualTo("client.example");
        assertThat(envelope.get("peer").asString()).isEqualTo("127.0.0.1");
    }

    @Test
    void keepsEveryByteAndStoresARepeatOnce() throws Exception {
        start("");
        var mail = new ByteArrayOutputStream();
        mail.writeBytes("Subject: a\0b\r\n\r\n.leading dot\r\nbare\nfeeds\rand returns\r\n".getBytes(UTF_8));
        IntStream.range(0, 256).forEach(mail::write);
        mail.writeBytes(("x".repeat(100_000) + "\r\n").getBytes(UTF_8));
        byte[] stuffed = mail.toString(ISO_8859_1).replace("\r\n.", "\r\n..").getBytes(ISO_8859_1);
        SmtpClient client = lmtp();
        for (String recipient : List.of("a@app.example", "a@app.example", "b@app.example")) {
            client.begin("", recipient).write(stuffed).write(".\r\n").expect("250 2.0.0 Stored as 1");
        }
        http.awaitIdle();

        assertThat(http.raw("1")).isEqualTo(mail.toByteArray());
        assertThat(http.status("messages")).isEqualTo(1);
        assertThat(sql("SELECT count(*) FROM bodies")).isEqualTo(1);
        assertThat(http.get("/v1/messages/1").get("envelope").get("to")).hasSize(2);
        assertThat(http.get("/v1/messages/1").get("envelope").get("from").asString())
                .isEmpty();
        assertThat(http.events("message.received")).hasSize(1);
    }

    @Test
    void onlyCrlfDotCrlfEndsTheDataHoweverItIsSplit() throws IOException {
        start("");
        SmtpClient client = lmtp();
        for (String falseEnd : List.of("\n.\n", "\n.\r\n", "\r\n.\n", "\r.\r", "\r.\r\n", "\r\n.\r", "\r\n.\0\r\n")) {
            String mail = "Subject: one\r\n\r\nbody" + falseEnd + "MAIL FROM:<smuggler@evil.example>\r\n";
            client.begin("", "a@app.example");
            for (byte each : (mail + ".\r\n").getBytes(UTF_8)) {
                client.write(new byte[] {each});
            }
            String id = client.reply().replace("250 2.0.0 Stored as ", "");
            client.say("NOOP", "250 2.0.0 OK");
            assertThat(http.raw(id)).asString(UTF_8).isEqualTo(mail.replace("\r\n.", "\r\n"));
        }
    }

    @Test
    void mailThatCannotBeParsedIsKeptAndShownWithItsError() throws IOException {
        start("");
        for (String junk : List.of("", "no header at all\r\n", "Subject: " + "x".repeat(300_000) + "\r\n")) {
            String id = deliver(junk);
            assertThat(http.raw(id)).asString(UTF_8).isEqualTo(junk);
            assertThat(http.get("/v1/messages/" + id).get("error").asString()).contains("header");
        }
    }

    @Test
    void aMailOfTheLargestSizeIsTakenAndOneByteMoreIsNot() throws IOException {
        start("max_message_size = '1MB'");
        SmtpClient client = lmtp().say("MAIL FROM:<> SIZE=1048577", "552 5.3.4")
                .say("MAIL FROM:<> SIZE=99999999999999999999", "552");
        assertThat(client.send("", "a@app.example", Mails.ofSize((1 << 20) + 1)))
                .startsWith("552 5.3.4");
        String largest = Mails.ofSize(1 << 20);
        assertThat(client.send("", "a@app.example", largest)).startsWith("250");

        assertThat(http.raw("1")).isEqualTo(largest.getBytes(UTF_8));
        Eventually.holds(() -> assertThat(sql("SELECT count(*) FROM bodies")).isEqualTo(1));
    }

    @Test
    void aMailThatBreaksOffLeavesNothingBehind() throws Exception {
        start("");
        SmtpClient client = lmtp().begin("", "a@app.example").write(Mails.ofSize(1 << 20));
        Eventually.holds(
                () -> assertThat(sql("SELECT count(*) FROM body_chunks")).isPositive());
        client.close();
        Eventually.holds(() -> assertThat(sql("SELECT count(*) FROM bodies")).isZero());
        assertThat(sql("SELECT count(*) FROM body_chunks")).isZero();
        assertThat(http.status("messages")).isZero();
    }

    @Test
    void whileTheStoreFailsTheSenderKeepsTheMail() throws Exception {
        start("");
        String mail = Mails.plain("kept");
        SmtpClient client = lmtp();
        sql("ALTER TABLE deliveries RENAME TO gone");
        assertThat(client.send("", "a@app.example", mail)).startsWith("451 4.3.0");
        assertThat(http.send("POST", "/v1/messages", mail).statusCode()).isEqualTo(503);
        assertThat(http.status("messages")).isZero();

        sql("ALTER TABLE gone RENAME TO deliveries");
        assertThat(client.send("", "a@app.example", mail)).startsWith("250");
    }

    @Test
    void refusesWhatIsPastItsLimits() throws IOException {
        start("lmtp = {max_recipients = 2, max_connections = 3}");
        lmtp().say("MAIL FROM:<>", "250")
                .say("RCPT TO:<" + "a".repeat(600) + "@app.example>", "501 5.1.3")
                .say("RCPT TO:<a@app.example>", "250")
                .say("RCPT TO:<b@app.example>", "250")
                .say("RCPT TO:<c@app.example>", "452 4.5.3");
        SmtpClient wordy = lmtp();
        SmtpClient clumsy = lmtp();
        closing(new SmtpClient(service.endpoint("lmtp"))).expect("421 4.3.2").expectClosed();

        wordy.say("NOOP " + "x".repeat(4089), "250")
                .write("x".repeat(4096))
                .expect("500 5.5.2")
                .expectClosed();
        for (int i = 0; i < 20; i++) {
            clumsy.say("WHAT", "500 5.5.1");
        }
        clumsy.expect("421 4.7.0").expectClosed();
        lmtp().say("POST / HTTP/1.1", "421").expectClosed();
    }

    @Test
    void anIdlePeerIsDismissedOnAUnixSocketToo() throws IOException {
        environment.put("MAILWEIR_LMTP_LISTEN", "unix:" + folder.resolve("lmtp"));
        try (var stale = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            stale.bind(UnixDomainSocketAddress.of(folder.resolve("lmtp")));
        }
        start("lmtp.idle_timeout = '1s'");
        SmtpClient client = lmtp();
        assertThat(client.send("", "a@app.example", Mails.plain("by socket"))).startsWith("250");
        client.begin("", "a@app.example")
                .write("Subject: and then nothing")
                .expect("421 4.4.2")
                .expectClosed();

        assertThat(http.status("messages")).isEqualTo(1);
        service.close();
        assertThat(folder.resolve("lmtp")).doesNotExist();
    }
}
