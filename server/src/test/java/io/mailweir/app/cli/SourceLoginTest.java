package io.mailweir.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Authority;
import io.mailweir.testing.Dovecot;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class SourceLoginTest extends ServiceTest {
    private Authority authority;
    private Dovecot dovecot;
    private String toml;

    @BeforeEach
    void serve() throws Exception {
        authority = closing(new Authority());
        dovecot = closing(new Dovecot(authority.dovecotSettings(), authority.dovecotFiles()));
        toml = Dovecot.toml(dovecot.imap())
                        .replaceFirst("password.*", "idle = false\nserver_timeout = '1m'\nevery = '20m'")
                + authority.toml();
        environment.put(
                "MAILWEIR_CONFIG",
                Files.writeString(folder.resolve("cli.toml"), toml).toString());
    }

    private void expectImport(String subject, Duration later) throws IOException {
        dovecot.deliver(Mails.plain(subject));
        clock.advance(later);
        Eventually.holds(() -> assertThat(dovecot.subjects("Processed", "ALL")).contains(subject));
        http.awaitSource("state", "signed_out");
    }

    @Test
    void aDeviceLoginNeedsNoServiceAndEachNewRefreshTokenIsKept() throws Exception {
        Cli login = Cli.run(environment, "", "source", "login", "inbox");
        assertThat(login.succeeded()).contains("stored").doesNotContain("refresh-");
        assertThat(login.err()).contains("ABCD-1234", "/enter");

        dovecot.deliver(Mails.plain("first"));
        start(toml);
        Eventually.holds(() -> assertThat(dovecot.subjects("Processed", "ALL")).hasSize(1));
        http.awaitSource("state", "signed_out");
        expectImport("with the same token", Duration.ofMinutes(20));
        assertThat(authority.grants()).containsExactly("device_code", "device_code", "refresh_token");
        expectImport("after it has expired", Duration.ofHours(1));
        start(toml);
        Eventually.holds(() -> assertThat(authority.grants()).hasSize(5));
        http.awaitSource("state", "signed_out");
        assertThat(http.get("/v1/sources/inbox").get("errors").asInt()).isZero();

        authority.revokeEverything();
        clock.advance(Duration.ofMinutes(20));
        http.awaitSource("failing", "true");
        assertThat(http.get("/v1/sources/inbox").get("last_error").asString())
                .contains("invalid_grant", "mailweir source login inbox")
                .doesNotContain("refresh-");
    }

    @Test
    void aLoopbackLoginHandsItsTokenToTheRunningService() throws Exception {
        dovecot.deliver(Mails.plain("waiting"));
        start(toml);
        http.awaitSource("failing", "true");
        environment.put("MAILWEIR_URL", "http://" + service.endpoint("http"));
        assertThat(Cli.run(environment, "", "status").succeeded()).contains("it has no token yet");

        var said = new ByteArrayOutputStream();
        var terminal = new Terminal(InputStream.nullInputStream(), OutputStream.nullOutputStream(), said, environment);
        var status = CompletableFuture.supplyAsync(
                () -> Main.run(terminal, "source", "login", "inbox", "--flow", "loopback"));
        Eventually.holds(() -> assertThat(said.toString(UTF_8)).endsWith("\n"));
        String back = JsonMapper.shared()
                .readTree(browse(said.toString(UTF_8).replaceFirst(".*: ", "").strip()))
                .get("redirect")
                .asString();
        assertThat(browse(back.replace("granted", "forged") + "x")).contains("not the sign-in");
        assertThat(browse(back)).contains("close this page");

        assertThat(status.get()).isZero();
        Eventually.holds(() -> assertThat(http.announced()).containsExactly("waiting"));
        assertThat(Cli.run(environment, "", "source", "show", "inbox").succeeded())
                .contains("sign ins");
    }

    private static String browse(String url) throws IOException, InterruptedException {
        try (HttpClient browser = HttpClient.newHttpClient()) {
            return browser.send(HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString())
                    .body();
        }
    }

    @Test
    void clientCredentialsNeedNoLogin() throws Exception {
        environment.put("MAILWEIR_SOURCE_INBOX_OAUTH_FLOW", "client_credentials");
        environment.put("MAILWEIR_SOURCE_INBOX_OAUTH_CLIENT_SECRET", "client-secret");
        dovecot.deliver(Mails.plain("hello"));
        assertThat(Cli.run(environment, "", "check").succeeded()).contains("holds 1 mails");
        start(toml);
        Eventually.holds(() -> assertThat(http.announced()).containsExactly("hello"));
    }
}
