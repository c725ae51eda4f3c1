package io.mailweir.app.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mailweir.process.address.BounceSettings;
import io.mailweir.process.report.Trust;
import io.mailweir.testing.Application;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
    private static final Path FILE = Path.of("/etc/mailweir/mailweir.toml");
    private static final Map<String, String> HOME = Map.of("HOME", "/home/user");

    @Test
    void everythingHasADefaultAndListensOnLoopback() {
        Config config = ConfigFile.parse(ConfigFile.template(), FILE, HOME);
        assertThat(config.dataDir()).hasToString("/home/user/.local/share/mailweir");
        assertThat(config.endpoints()).hasToString("{http=127.0.0.1:8025, lmtp=127.0.0.1:8024}");
        assertThat(config.bounces())
                .isEqualTo(new BounceSettings(
                        4,
                        Duration.ofHours(24),
                        Duration.ofDays(7),
                        Set.of(),
                        5,
                        Trust.CONFIRMED,
                        4,
                        Duration.ofDays(7),
                        1_000,
                        Duration.ofHours(1)));
    }

    @Test
    void theTemplatesCommentsAreValidAndShowTheDefaults() {
        Config shown = ConfigFile.parse(ConfigFile.template().replaceAll("(?m)^# ", ""), FILE, HOME);
        Config standard = ConfigFile.parse(
                "hostname = 'mail.app.example'\n[[subscriber]]\nname = 'a'\nurl = 'http://app.example'\nsecret = '"
                        + Application.SECRET + "'",
                FILE,
                HOME);
        assertThat(shown.dataDir()).isEqualTo(standard.dataDir());
        assertThat(shown.maxMessageBytes()).isEqualTo(standard.maxMessageBytes());
        assertThat(shown.bounces()).isEqualTo(standard.bounces());
        assertThat(shown.receivers().getFirst()).isEqualTo(standard.receivers().getFirst());
        assertThat(shown.subscribers().getFirst().terms().policy())
                .isEqualTo(standard.subscribers().getFirst().terms().policy());
        assertThat(shown.retention().usual())
                .usingRecursiveComparison()
                .ignoringFieldsMatchingRegexes(".*isDefault")
                .isEqualTo(standard.retention().usual());
        assertThat(shown.retention().events()).isEqualTo(standard.retention().events());
        assertThat(shown.priority())
                .usingRecursiveComparison()
                .ignoringFields("rules")
                .isEqualTo(standard.priority());
        assertThat(shown.store()).hasToString("PostgreSQL at db.example/mailweir");
    }

    @Test
    void theEnvironmentWinsAndTheFilesPathsStartAtTheFile() {
        Config config = ConfigFile.parse(
                "\uFEFFdata_dir = 'data'\r\n[lmtp]\r\nlisten = 'unix:lmtp'\r[http]\nlisten = '127.0.0.1:1'",
                FILE,
                Map.of("MAILWEIR_HTTP_LISTEN", "[::1]:2", "MAILWEIR_BOUNCES_WINDOW", "500ms"));
        assertThat(config.dataDir()).hasToString("/etc/mailweir/data");
        assertThat(config.endpoints()).hasToString("{http=[::1]:2, lmtp=unix:/etc/mailweir/lmtp}");
        assertThat(config.bounces().window()).hasMillis(500);
        assertThatThrownBy(() -> ConfigFile.parse("", FILE, Map.of("MAILWEIR_LMTP_LISTEN", "8024")))
                .hasMessageStartingWith("MAILWEIR_LMTP_LISTEN: ");
    }

    @Test
    void aMisspeltVariableIsRefusedAndAForeignOneIsNot() {
        assertThatThrownBy(() -> ConfigFile.parse("", FILE, Map.of("MAILWEIR_STORE_URI", "postgresql://h/db")))
                .hasMessageEndingWith("the nearest valid one is MAILWEIR_STORE_URL");
        assertThat(ConfigFile.parse("", FILE, Map.of("MAILWEIR_HTTP_SERVICE_HOST", "x", "MAILWEIR_PORT", "1"))
                        .http()
                        .port())
                .isEqualTo(8025);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            bounces.treshold = 3                      | nearest valid one is bounces.threshold
            subscribers = []                          | nearest valid one is subscriber
            bounces.threshold = -1                    | bounces.threshold: "-1" is not a number
            bounces.window = 24                       | bounces.window: "24" is not a duration
            bounces.window = 24h                      | line 1
            bounces.disable_at_once = ['spam']        | never disables
            bounces.own_servers = ['10.0.3.0/33']     | such as 10.0.3.0/24
            bounces.own_servers = ['mail.example']    | not an IP address
            max_message_size = '2GB'                  | up to 1GB
            store.url = 'postgresql://u:sec/ret@h/db' | write / as %2F
            store.url = 'postgresql://u:12/ret@h/db'  | write / as %2F
            store.url = 'postgresql://h:99999/db'     | host or port is not valid
            http = 'x'                                | written [http]
            http.listen = '127.0.0.1:99999'           | HOST:PORT
            [mailbox]                                 | written [[mailbox]]
            mailbox = [{addresses = ['a@b']}]         | mailbox.name: it is missing
            mailbox = [{name = 'a'}, {name = 'a'}]    | two are named a
            priority.amber = [50, 200]                | must begin after 100
            priority.rule = [{level = 'blue'}]        | priority.rule.1.level
            priority.rule = [{mailbox = 'x', level = 'red'}] | not one of the mailboxes default
            priority.rule = [{subject = [], level = 'red'}]  | the list is empty
            retention.automatic = 0                   | or forever
            source = [{name = 'a', url = 'imap://a@h.example'}]                    | needs either a password
            source = [{name = 'a', url = 'pop3://a:hunter2@h.example'}]            | imaps://
            source = [{name = 'a', url = 'imap://a:hunter2@h.example', processed_folder = 'inbox'}] | own folder
            source = [{name = 'a', url = 'imaps://a@h.example', oauth.token_url = 'http://h.example'}] | https:// only
            store.url = 'mysql://u:hunter2@db/x'      | postgresql://
            store.url = 'postgresql://u:hunter2 @db/x'| percent-encoded
            http.admin_token = 'hunter2 '2'           | not valid TOML
            subscriber = [{name = 'a', secert = 'hunter2'}]                       | nearest valid one is subscriber.secret
            subscriber = [{name = 'a', url = 'http://a.example', secret = 'hunter2'}] | subscriber.a.secret: expected whsec_
            """)
    void aWrongSettingIsOneLineWithTheCureAndNoSecret(String toml, String cure) {
        assertThatThrownBy(() -> ConfigFile.parse(toml, FILE, HOME))
                .isInstanceOf(ConfigException.class)
                .message()
                .hasLineCount(1)
                .contains("mailweir.toml", cure)
                .doesNotContain("hunter2");
    }
}
