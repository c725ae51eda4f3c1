package io.mailweir.intake.imap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mailweir.core.db.Database;
import io.mailweir.core.mailstore.Trace;
import io.mailweir.intake.oauth.OAuthSettings;
import io.mailweir.intake.oauth.RefreshTokens;
import io.mailweir.intake.source.Folder;
import io.mailweir.intake.source.Location;
import io.mailweir.intake.source.SourceSettings;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A folder on a server, and how to sign in there.
 *
 * @param authorities a PEM file of the certificates to trust in place of the system's
 * @param processedFolder null leaves finished mail where it is
 * @param timeout how long the server may stay silent in the middle of a command
 */
public record ImapLocation(
        String host,
        int port,
        Tls tls,
        @Nullable Path authorities,
        String user,
        Credentials credentials,
        String folder,
        boolean readOnly,
        @Nullable String processedFolder,
        boolean idle,
        Duration timeout,
        Duration serverTimeout)
        implements Location {
    /** When TLS begins. */
    public enum Tls {
        AT_ONCE,
        STARTTLS,
        NEVER
    }

    /** What proves the user. Its text holds no secret. */
    public sealed interface Credentials {}

    /** A password, for AUTHENTICATE PLAIN or LOGIN. */
    public record Password(String secret) implements Credentials {
        @Override
        public String toString() {
            return "a password";
        }
    }

    /** Access tokens, for XOAUTH2. */
    public record OAuth(OAuthSettings settings) implements Credentials {}

    public static Optional<OAuthSettings> oauthOf(SourceSettings source) {
        return source.location() instanceof ImapLocation imap && imap.credentials instanceof OAuth oauth
                ? Optional.of(oauth.settings())
                : Optional.empty();
    }

    @Override
    public String url() {
        return (tls == Tls.AT_ONCE ? "imaps://" : "imap://") + URLEncoder.encode(user, UTF_8) + "@" + server() + "/"
                + folder;
    }

    @Override
    public String account() {
        return user + "/" + folder;
    }

    String server() {
        return host + ":" + port;
    }

    @Override
    public Trace trace() {
        return new Trace("imap", host, null, null);
    }

    @Override
    public boolean moves() {
        return processedFolder != null;
    }

    @Override
    public Folder folder(Database database, Clock clock) {
        return new ImapFolder(this, new SignIn(this, new RefreshTokens(database), clock));
    }

    /** Using a refresh token would replace it, so a source that has one is not signed in to. */
    @Override
    public String check(Clock clock) {
        try (var connection = new ImapConnection(this)) {
            if (credentials instanceof OAuth(OAuthSettings oauth)
                    && oauth.flow() != OAuthSettings.Flow.CLIENT_CREDENTIALS) {
                return server() + " answers; `mailweir source` shows whether its token works";
            }
            new SignIn(this, null, clock).on(connection);
            connection.select(folder, true);
            return folder + " on " + server() + " holds " + connection.mailCount() + " mails";
        }
    }
}
