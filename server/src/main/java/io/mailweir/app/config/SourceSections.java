package io.mailweir.app.config;

import io.mailweir.api.Term;
import io.mailweir.core.net.Url;
import io.mailweir.intake.imap.ImapLocation;
import io.mailweir.intake.maildir.MaildirLocation;
import io.mailweir.intake.oauth.OAuthSettings;
import io.mailweir.intake.oauth.Provider;
import io.mailweir.intake.source.Location;
import io.mailweir.intake.source.SourceSettings;
import io.mailweir.process.pipeline.Mailboxes;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The keys of {@code [[source]]}. */
final class SourceSections {
    private static final String MAILDIR = "maildir:";

    private SourceSections() {}

    static List<SourceSettings> read(Section top, Mailboxes mailboxes, String hostname) {
        List<SourceSettings> sources = new ArrayList<>();
        top.namedSections(
                        "source",
                        "name",
                        "url",
                        "mailbox",
                        "every",
                        "backfill",
                        "read_only",
                        "processed_folder",
                        "password",
                        "oauth",
                        "starttls",
                        "tls_ca",
                        "idle",
                        "timeout",
                        "server_timeout")
                .forEach((name, section) -> {
                    boolean readOnly = section.get("read_only", Values::flag).orElse(false);
                    String url = section.required("url", text -> text);
                    Location location = url.regionMatches(true, 0, MAILDIR, 0, MAILDIR.length())
                            ? new MaildirLocation(section.required(
                                    "url", text -> section.resolve("url", Path.of(text.substring(MAILDIR.length())))))
                            : imap(name, section, readOnly, hostname);
                    if (sources.stream()
                            .anyMatch(other -> other.location().url().equals(location.url()))) {
                        throw section.wrong("url", "another source has the same folder; remove one");
                    }
                    sources.add(new SourceSettings(
                            name,
                            location,
                            section.get("mailbox", mailboxes::requireName).orElse(null),
                            section.get("every", Values::positiveDuration).orElse(Duration.ofMinutes(2)),
                            section.get("backfill", Values::flag).orElse(false),
                            readOnly));
                });
        return sources;
    }

    private static ImapLocation imap(String name, Section section, boolean readOnly, String hostname) {
        Url url = section.required("url", text -> Values.requireHost(Url.parse(text, "imap", "imaps")));
        if (url.user() == null) {
            throw section.wrong("url", "it names no user, as imaps://ann%40app.example@imap.example/INBOX does");
        }
        boolean secure = url.uri().getScheme().equalsIgnoreCase("imaps");
        Path authorities = section.path("tls_ca").orElse(null);
        boolean starts = section.get("starttls", Values::flag).orElse(authorities != null || !isLoopback(url));
        String path = url.uri().getPath().replaceAll("^/|/$", "");
        String folder = path.isEmpty() || path.equalsIgnoreCase("INBOX") ? "INBOX" : path;
        // Many servers would take a host name's dots for levels of folders.
        String processed = section.get("processed_folder", text -> text).orElse(hostname.replace('.', '-'));
        if (processed.equalsIgnoreCase(folder)) {
            throw section.wrong(
                    "processed_folder", "it is the source's own folder; name another, or \"\" to leave mail there");
        }
        return new ImapLocation(
                url.uri().getHost(),
                url.uri().getPort() >= 0 ? url.uri().getPort() : secure ? 993 : 143,
                secure ? ImapLocation.Tls.AT_ONCE : starts ? ImapLocation.Tls.STARTTLS : ImapLocation.Tls.NEVER,
                authorities,
                url.user(),
                credentials(name, section, url),
                folder,
                readOnly,
                processed.isEmpty() ? null : processed,
                section.get("idle", Values::flag).orElse(true),
                section.get("timeout", Values::positiveDuration).orElse(Duration.ofMinutes(1)),
                section.get("server_timeout", Values::positiveDuration).orElse(Duration.ofMinutes(30)));
    }

    private static ImapLocation.Credentials credentials(String name, Section section, Url url) {
        Optional<String> password = section.get("password", text -> text).or(() -> Optional.ofNullable(url.password()));
        if (password.isPresent() == section.has("oauth")) {
            throw section.wrong(
                    "password", "a source needs either a password, here or in its URL, or a [source.oauth]");
        }
        return password.isPresent()
                ? new ImapLocation.Password(password.get())
                : new ImapLocation.OAuth(oauth(
                        name,
                        section.section(
                                "oauth",
                                "provider",
                                "tenant",
                                "flow",
                                "client_id",
                                "client_secret",
                                "refresh_token",
                                "scope",
                                "token_url",
                                "authorize_url",
                                "device_url")));
    }

    private static OAuthSettings oauth(String name, Section section) {
        Optional<Provider> provider = section.get("provider", text -> Term.of(Provider.class, text));
        OAuthSettings.Flow flow = section.get("flow", text -> Term.of(OAuthSettings.Flow.class, text))
                .or(() -> provider.map(Provider::usualFlow))
                .orElse(OAuthSettings.Flow.DEVICE);
        boolean isApplication = flow == OAuthSettings.Flow.CLIENT_CREDENTIALS;
        String tenant = isApplication && provider.isPresent()
                ? section.required("tenant", Values::name)
                : section.get("tenant", Values::name).orElse("common");
        Optional<OAuthSettings.Endpoints> known = provider.map(each -> each.endpoints(tenant));
        Function<String, ConfigException> missing =
                key -> section.wrong(key, "it is missing; set it, or provider = \"google\" or \"microsoft\"");
        return new OAuthSettings(
                name,
                flow,
                new OAuthSettings.Endpoints(
                        section.get("token_url", SourceSections::endpoint)
                                .or(() -> known.map(OAuthSettings.Endpoints::token))
                                .orElseThrow(() -> missing.apply("token_url")),
                        section.get("authorize_url", SourceSections::endpoint)
                                .or(() -> known.map(OAuthSettings.Endpoints::authorize))
                                .orElse(null),
                        section.get("device_url", SourceSections::endpoint)
                                .or(() -> known.map(OAuthSettings.Endpoints::device))
                                .orElse(null)),
                section.get("scope", text -> text)
                        .or(() -> provider.map(each -> each.scope(flow)))
                        .orElseThrow(() -> missing.apply("scope")),
                section.required("client_id", text -> text),
                isApplication
                        ? section.required("client_secret", text -> text)
                        : section.get("client_secret", text -> text).orElse(null),
                section.get("refresh_token", text -> text).orElse(null));
    }

    private static URI endpoint(String text) {
        Url url = Values.httpUrl(text);
        if (!url.uri().getScheme().equalsIgnoreCase("https") && !isLoopback(url)) {
            throw new IllegalArgumentException("tokens travel by https:// only");
        }
        return url.uri();
    }

    private static boolean isLoopback(Url url) {
        return url.uri().getHost().matches("(?i)localhost|127(?:\\.\\d{1,3}){3}|\\[::1]");
    }
}
