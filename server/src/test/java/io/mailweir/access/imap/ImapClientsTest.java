package io.mailweir.access.imap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.link.net.Endpoint;
import io.mailweir.testing.Dovecot;
import io.mailweir.testing.Http;
import io.mailweir.testing.ImapClient;
import io.mailweir.testing.Mails;
import io.mailweir.testing.Programs;
import io.mailweir.testing.ServiceTest;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ImapClientsTest extends ServiceTest {
    private static final String NESTED = Mails.crlf("""
Date: Tue, 6 Jan 2026 23:30:00 -0500
From: =?utf-8?q?Zo=C3=AB?= <zoe@people.example>
Sender: "Office, \\"main\\"" <office@people.example>
To: Team: ann@people.example, Bob B. <bob(him)@people.example(here)>;, eve@people.example (Eve)
Cc: undisclosed-recipients:;
Subject: =?iso-8859-1?q?Gr=FC=DFe?= and a
\t folded line
In-Reply-To: <1@app.example>
Content-Type: multipart/mixed; boundary="outer"
Content-Language: en, de

The preamble.
--outer
Content-Type: multipart/alternative; boundary=outer-inner

--outer-inner
Content-Type: TEXT/Plain; charset=iso-8859-1; format=flowed
Content-Transfer-Encoding: quoted-printable

Ein Br=F6tchen, bit=
te.
--outer-inner
Content-Type: text/html
Content-Transfer-Encoding: base64 (why not)

PHA+aGlkZGVuIHdvcmQ8L3A+
--outer-inner--

--outer
Content-Type: message/rfc822
Content-Disposition: attachment; filename="=?UTF-8?Q?M=C3=A4rz.eml?="; size=5 (bytes)
Content-ID: <part@people.example>
Content-Description: An old mail

From: inner@people.example
Subject: Inner

Inner text.
--outer

No header at all.
--outer--
The epilogue.
""");

    @BeforeEach
    void serve() {
        start("imap.listen = '127.0.0.1:0'");
    }

    @Test
    void theSameMailGetsTheSameAnswersAsInDovecot() throws Exception {
        Dovecot dovecot = closing(new Dovecot("", Map.of()));
        ImapClient theirs = closing(ImapClient.signIn(dovecot.imap(), Dovecot.USER, Dovecot.PASSWORD));
        ImapClient ours = closing(ImapClient.signIn(service.endpoint("imap"), "default", Http.ADMIN_TOKEN));
        theirs.ok("CREATE Archive");
        List<String> mails = List.of(
                NESTED,
                Mails.plain("Plain"),
                Mails.withAttachment("picture.png", 500),
                Mails.userUnknown("ann@people.example"),
                "Subject: only a header\r\n",
                "From: nobody\nTo: <>\n\nBare line ends\nand no last one");
        for (ImapClient client : List.of(ours, theirs)) {
            for (int i = 0; i < mails.size(); i++) {
                assertThat(client.append(
                                "Archive (" + (i % 2 == 0 ? "\\Seen" : "\\Flagged") + ") \"0" + (i + 1)
                                        + "-Jan-2026 12:00:00 +0000\"",
                                mails.get(i)))
                        .startsWith("OK");
            }
            client.ok("EXAMINE Archive");
        }
        Stream<String> fetches = Stream.of(
                        "RFC822.SIZE",
                        "ENVELOPE",
                        "BODY",
                        "BODYSTRUCTURE",
                        "RFC822.HEADER",
                        "BODY[TEXT]",
                        "BODY[1]",
                        "BODY[1]<2.9>")
                .map(item -> "FETCH 1:* " + item);
        Stream<String> sections = Stream.of(
                        "1.1",
                        "1.2.MIME",
                        "2",
                        "2.HEADER",
                        "2.TEXT",
                        "2.1",
                        "2.HEADER.FIELDS (subject)",
                        "3",
                        "3.MIME",
                        "4",
                        "HEADER.FIELDS (To Subject)",
                        "HEADER.FIELDS.NOT (To Subject)")
                .map(section -> "FETCH 1 BODY[" + section + "]");
        Stream<String> searches = Stream.of(
                        "SEEN",
                        "UNSEEN FLAGGED",
                        "2:3,5:*",
                        "NOT UID 2:4",
                        "OR SUBJECT pLaIn FROM zoe",
                        "TO bob@",
                        "TO <eve@",
                        "CC undisclosed",
                        "HEADER In-Reply-To \"\"",
                        "BODY bitte",
                        "BODY \"hidden word\"",
                        "BODY \"Inner text\"",
                        "BODY Plain",
                        "TEXT Plain",
                        "TEXT inner@",
                        "BODY \"no such user\"",
                        "CHARSET UTF-8 BODY {9+}\r\nBR\u00c3\u0096TCHEN",
                        "CHARSET UTF-8 FROM {4+}\r\nzo\u00c3\u00ab",
                        "SUBJECT \"a folded\"",
                        "LARGER 400",
                        "SMALLER 100",
                        "SINCE 3-Jan-2026 BEFORE 5-Jan-2026",
                        "ON 2-Jan-2026",
                        "SENTON 6-Jan-2026",
                        "SENTSINCE 6-Jan-2026",
                        "(OR (SEEN LARGER 400) NOT (SMALLER 300)) UNDELETED",
                        "KEYWORD absent")
                .map(key -> "SEARCH " + key);
        var softly = new SoftAssertions();
        for (String command : Stream.of(fetches, sections, searches)
                .flatMap(commands -> commands)
                .toList()) {
            List<String> expected = theirs.ok(command);
            expected.removeIf(line -> line.contains("FLAGS (")); // it learns a keyword that is searched for
            softly.assertThat(ours.ok(command)).as(command).isEqualTo(expected);
        }
        softly.assertAll();
    }

    @Test
    void mbsyncSyncsBothWaysAndGetsTheSameBytes() throws Exception {
        Programs.require(
                Programs.find("mbsync").isPresent(), "the test with mbsync; to run it: sudo apt-get install isync");
        List<String> mails = List.of(NESTED, Mails.ofSize(700_000));
        for (String mail : mails) {
            deliver(mail);
        }
        deliver(Mails.userUnknown("ann@people.example"));
        Path local = Files.createDirectory(folder.resolve("local"));
        Path settings = Files.writeString(folder.resolve("mbsyncrc"), """
IMAPStore far
Host 127.0.0.1
Port %d
User default
Pass %s
SSLType None
AuthMechs LOGIN

MaildirStore near
Path %3$s/
Inbox %3$s/INBOX

Channel all
Far :far:
Near :near:
Patterns *
Create Near
Expunge Both
SyncState *
""".formatted(
                        ((Endpoint.Tcp) service.endpoint("imap")).port(), Http.ADMIN_TOKEN, local));
        List<String> sync = List.of("mbsync", "-c", settings.toString(), "-a");
        Programs.run(sync);

        List<File> inbox = Stream.of(local.resolve("INBOX/new").toFile().listFiles())
                .sorted(Comparator.comparingLong(File::length))
                .toList();
        assertThat(inbox)
                .map(file -> Mails.crlf(Files.readString(file.toPath()).replaceFirst("X-TUID: .*\n", "")))
                .isEqualTo(mails);
        assertThat(local.resolve("Bounces/new").toFile().list()).hasSize(1);

        Files.move(
                inbox.getFirst().toPath(),
                local.resolve("INBOX/cur/" + inbox.getFirst().getName() + "FS"));
        Files.delete(inbox.getLast().toPath());
        String written = Mails.plain("Written here");
        Files.writeString(local.resolve("INBOX/new/1.local"), written.replace("\r", ""));
        Programs.run(sync);
        Programs.run(sync);

        assertThat(http.get("/v1/messages/1").toString()).contains("\"seen\":true", "\"flagged\":true");
        assertThat(new String(http.raw("4"), UTF_8).replaceFirst("X-TUID: .*\r\n", ""))
                .isEqualTo(written);
        assertThat(http.status("messages")).isEqualTo(4);
        assertThat(local.resolve("Trash/new").toFile().list()).hasSize(1);

        Files.move(local.resolve("Bounces/new").toFile().listFiles()[0].toPath(), local.resolve("Archive/new/2.local"));
        Programs.run(sync);
        Programs.run(sync);
        assertThat(http.status("messages")).as("moving a file copies no mail").isEqualTo(4);
        assertThat(local.resolve("Archive/new").toFile().list()).hasSize(1);
        assertThat(local.resolve("Trash/new").toFile().list()).hasSize(1);
    }

    @Test
    void curlAndPythonReadMail() throws Exception {
        String mail = Mails.plain("For anyone");
        deliver(mail);
        var imap = (Endpoint.Tcp) service.endpoint("imap");
        assertThat(Programs.run(List.of(
                        "curl",
                        "-sS",
                        "--ssl-reqd",
                        "-k",
                        "-u",
                        "default:" + Http.ADMIN_TOKEN,
                        "imap://" + imap + "/INBOX;UID=1")))
                .isEqualTo(mail);
        assertThat(Programs.run(List.of("python3", "-c", """
import imaplib, sys
with imaplib.IMAP4("127.0.0.1", %d) as server:
    server.authenticate("PLAIN", lambda _: b"\\0default\\0%s")
    server.append("INBOX", None, None, b"Subject: Added\\r\\n\\r\\nText\\r\\n")
    server.select()
    (number,) = server.search(None, "SEEN SUBJECT anyone")[1]
    sys.stdout.buffer.write(server.fetch(number, "(RFC822)")[1][0][1])
""".formatted(imap.port(), Http.ADMIN_TOKEN))))
                .isEqualTo(mail);
        assertThat(http.status("messages")).isEqualTo(2);
    }
}
