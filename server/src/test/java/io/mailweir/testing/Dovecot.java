package io.mailweir.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.link.net.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A private Dovecot on loopback, with one account. Mail goes in by LMTP, and a test looks at it as another client. */
public final class Dovecot implements AutoCloseable {
    public static final String USER = "support@app.example";
    public static final String PASSWORD = "pässword-42";
    private static final String DOVECOT = "/usr/sbin/dovecot";

    private final Path folder;
    private Process process;
    private final int lmtpPort = Programs.freePort();
    private final int imapPort = Programs.freePort();
    private final int imapsPort = Programs.freePort();

    /** Starts it with more settings, in which {@code {folder}} stands for the folder that holds these files. */
    public Dovecot(String settings, Map<String, String> files) throws IOException, InterruptedException {
        Programs.require(
                Files.exists(Path.of("/usr/lib/dovecot/imap")) && Files.exists(Path.of("/usr/lib/dovecot/lmtp")),
                "the tests with Dovecot; to run them: sudo apt-get install dovecot-imapd dovecot-lmtpd");
        folder = Programs.openFolder("dovecot");
        String owner = Programs.ROOT ? "nobody" : System.getProperty("user.name");
        String group = Programs.run(List.of("id", "-gn", owner)).strip();
        Programs.run(List.of(
                "chown", owner, Files.createDirectory(folder.resolve("mail")).toString()));
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(folder.resolve(file.getKey()), file.getValue());
        }
        Files.writeString(folder.resolve("passwd"), USER + ":{PLAIN}" + PASSWORD + "\n");
        String unprivileged = "default_internal_user = %1$s\ndefault_login_user = %1$s\ndefault_internal_group = %2$s\n"
                .formatted(owner, group);
        Files.writeString(
                folder.resolve("conf"),
                ((Programs.ROOT ? "" : unprivileged) + """
                base_dir = {folder}/run
                state_dir = {folder}/state
                log_path = {folder}/log
                protocols = imap lmtp
                listen = 127.0.0.1
                postmaster_address = postmaster@app.example
                sendmail_path = /bin/false
                ssl = no
                first_valid_uid = 1
                auth_failure_delay = 0
                mail_max_userip_connections = 100
                mail_location = maildir:~
                mail_fsync = never
                mailbox_idle_check_interval = 1s
                passdb {
                  driver = passwd-file
                  mechanisms = plain
                  args = {folder}/passwd
                }
                userdb {
                  driver = static
                  args = uid=%s gid=%s home={folder}/mail allow_all_users=yes
                }
                service anvil {
                  chroot =
                  unix_listener anvil-auth-penalty {
                    mode = 0
                  }
                }
                service lmtp {
                  inet_listener lmtp {
                    port = %d
                  }
                }
                service imap-login {
                  chroot =
                  inet_listener imap {
                    port = %d
                  }
                  inet_listener imaps {
                    port = %d
                  }
                }
                """.formatted(owner, group, lmtpPort, imapPort, imapsPort)
                                + settings + "\n")
                        .replace("{folder}", folder.toString()));
        start();
    }

    private void start() throws IOException {
        process = new ProcessBuilder(DOVECOT, "-F", "-c", folder.resolve("conf").toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
        Eventually.holds(
                () -> assertThat(imap().answers() || !process.isAlive()).isTrue());
        assertThat(process.isAlive())
                .as(Files.readString(folder.resolve("output")))
                .isTrue();
    }

    public void crashAndRestart() throws IOException {
        Programs.killWithChildren(process);
        Files.delete(folder.resolve("run/master.pid"));
        start();
    }

    public Endpoint.Tcp imap() {
        return new Endpoint.Tcp("127.0.0.1", imapPort);
    }

    public int imapsPort() {
        return imapsPort;
    }

    public Path file(String name) {
        return folder.resolve(name);
    }

    /** A {@code [[source]]} for its INBOX at an endpoint, to which a test can add keys. */
    public static String toml(Endpoint at) {
        return "[[source]]\nname = 'inbox'\nurl = 'imap://support%%40app.example@%s'\npassword = '%s'\nprocessed_folder = 'Processed'\n"
                .formatted(at, PASSWORD);
    }

    public SmtpClient lmtp() throws IOException {
        return SmtpClient.greeted(new Endpoint.Tcp("127.0.0.1", lmtpPort), "LHLO");
    }

    public void deliver(String... mails) throws IOException {
        try (SmtpClient client = lmtp()) {
            for (String mail : mails) {
                assertThat(client.send("writer@people.example", USER, mail)).startsWith("250");
            }
        }
    }

    /** Runs commands that must succeed in a session of their own, and returns the untagged answers to the last. */
    public List<String> session(String... commands) throws IOException {
        try (var client = new SmtpClient(imap())) {
            String credentials = Base64.getEncoder().encodeToString(("\0" + USER + "\0" + PASSWORD).getBytes(UTF_8));
            List<String> answers = new ArrayList<>();
            for (String command : Stream.concat(Stream.of("AUTHENTICATE PLAIN " + credentials), Stream.of(commands))
                    .toList()) {
                answers.clear();
                String line = client.write("t " + command + "\r\n").line();
                for (; !line.startsWith("t "); line = client.line()) {
                    answers.add(line);
                }
                assertThat(line).as(command).startsWith("t OK");
            }
            return answers;
        }
    }

    /** The subjects of the mail in a folder that a search finds, such as {@code ALL} or {@code SEEN}. */
    public List<String> subjects(String name, String search) throws IOException {
        String found = session("EXAMINE " + name, "UID SEARCH " + search)
                .getFirst()
                .replace("* SEARCH", "")
                .strip();
        return found.isEmpty()
                ? List.of()
                : session(
                                "EXAMINE " + name,
                                "UID FETCH " + found.replace(' ', ',') + " BODY.PEEK[HEADER.FIELDS (SUBJECT)]")
                        .stream()
                        .filter(line -> line.startsWith("Subject: "))
                        .map(line -> line.substring("Subject: ".length()))
                        .toList();
    }

    /** Has INBOX give its mail new UIDs under a new UIDVALIDITY, as a restore from a backup does. */
    public void renumber() throws IOException, InterruptedException {
        String before = session("STATUS INBOX (UIDVALIDITY)").getFirst();
        Thread.sleep(1_100); // the value is a time in seconds
        try (Stream<Path> files = Files.list(folder.resolve("mail"))) {
            files.filter(file -> file.getFileName().toString().matches("dovecot(-uidlist|\\.index.*|\\.list\\..*)"))
                    .forEach(file -> FileUtils.deleteQuietly(file.toFile()));
        }
        assertThat(session("STATUS INBOX (UIDVALIDITY)").getFirst()).isNotEqualTo(before);
    }

    @Override
    public void close() throws IOException, InterruptedException {
        Programs.killWithChildren(process);
        Programs.run(List.of("rm", "-rf", folder.toString())); // commons-io would open its pipes, and block
    }
}
