package io.mailweir.link.account;

import io.mailweir.link.net.Authorities;
import io.mailweir.link.oauth.OAuthSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * An account on another's mail server. Its text holds no secret.
 *
 * @param authorities a PEM file of the certificates to trust in place of the system's
 * @param credentials null where no sign-in is needed
 * @param timeout how long the server may stay silent in the middle of a command
 */
public record Account(
        String host,
        int port,
        Tls tls,
        @Nullable Path authorities,
        String user,
        @Nullable Credentials credentials,
        Duration timeout) {
    /** When TLS begins. */
    public enum Tls {
        AT_ONCE,
        STARTTLS,
        NEVER
    }

    /** What proves the user. */
    public sealed interface Credentials {}

    /** A password, for PLAIN or LOGIN. */
    public record Password(String secret) implements Credentials {
        @Override
        public String toString() {
            return "a password";
        }
    }

    /** Access tokens, for XOAUTH2. */
    public record OAuth(OAuthSettings settings) implements Credentials {}

    public Optional<OAuthSettings> oauth() {
        return credentials instanceof OAuth oauth ? Optional.of(oauth.settings()) : Optional.empty();
    }

    /** Whether signing in uses up a refresh token, which only the service may do. */
    public boolean needsStore() {
        return oauth().filter(each -> each.flow() != OAuthSettings.Flow.CLIENT_CREDENTIALS)
                .isPresent();
    }

    public String server() {
        return host + ":" + port;
    }

    /** Our timeouts and our trust, for Jakarta Mail. A certificate and its name are always checked. */
    public Properties properties(String protocol) {
        String prefix = "mail." + protocol + ".";
        String millis = String.valueOf(Math.min(timeout.toMillis(), Integer.MAX_VALUE));
        var properties = new Properties();
        properties.setProperty(prefix + "connectiontimeout", millis);
        properties.setProperty(prefix + "timeout", millis);
        properties.setProperty(prefix + "ssl.checkserveridentity", "true");
        properties.setProperty(prefix + "socketFactory.fallback", "false");
        if (authorities != null) {
            properties.putAll(Map.of(
                    prefix + "ssl.socketFactory",
                    Authorities.trusting(authorities).getSocketFactory()));
        }
        return properties;
    }
}
