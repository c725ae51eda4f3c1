package io.mailweir.intake.imap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mailweir.app.config.Config;
import io.mailweir.app.config.ConfigFile;
import io.mailweir.link.account.Account;
import io.mailweir.link.net.Endpoint;
import io.mailweir.testing.Dovecot;
import io.mailweir.testing.Programs;
import io.mailweir.testing.Relay;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImapTlsTest {
    @TempDir
    static Path folder;

    private static Dovecot dovecot;

    @BeforeAll
    static void serve() throws Exception {
        Programs.makeCertificate(folder);
        dovecot = new Dovecot(
                "ssl = yes\nssl_cert = <{folder}/cert\nssl_key = <{folder}/key",
                Map.of(
                        "cert",
                        Files.readString(folder.resolve("cert")),
                        "key",
                        Files.readString(folder.resolve("key"))));
    }

    @AfterAll
    static void stop() throws Exception {
        if (dovecot != null) {
            dovecot.close();
        }
    }

    private static String check(String scheme, String server, String keys) {
        String toml = Dovecot.toml(Endpoint.parse(server)).replace("imap:", scheme + ":") + keys;
        return ConfigFile.parse(toml, folder.resolve("mailweir.toml"), Map.of())
                .sources()
                .getFirst()
                .location()
                .check(Clock.systemUTC());
    }

    @ParameterizedTest
    @ValueSource(strings = {"imap", "imaps"})
    void theCertificateMustBeTrustedAndNameTheHost(String scheme) {
        int port = scheme.equals("imap") ? dovecot.imap().port() : dovecot.imapsPort();
        assertThat(check(scheme, "localhost:" + port, "tls_ca = 'cert'")).contains("holds 0 mails");
        assertThatThrownBy(() -> check(scheme, "localhost:" + port, "starttls = true"))
                .hasMessageContaining("not trusted");
        assertThatThrownBy(() -> check(scheme, "127.0.0.1:" + port, "tls_ca = 'cert'"))
                .hasMessageContaining("not trusted");
    }

    @Test
    void noPasswordIsSentToAServerWithoutStartTls() throws Exception {
        try (var plain = new Dovecot("", Map.of());
                var relay = new Relay(plain.imap())) {
            assertThatThrownBy(() -> check("imap", relay.endpoint().toString(), "starttls = true"))
                    .hasMessageContaining("offers no STARTTLS");
            assertThat(relay.said()).doesNotContain("AUTHENTICATE", "LOGIN");
        }
    }

    @Test
    void anotherMachineGetsStartTlsUnasked() {
        Config config = ConfigFile.parse(
                Dovecot.toml(Endpoint.parse("imap.example:143")), folder.resolve("mailweir.toml"), Map.of());
        assertThat(((ImapLocation) config.sources().getFirst().location()).on().tls())
                .isEqualTo(Account.Tls.STARTTLS);
    }
}
