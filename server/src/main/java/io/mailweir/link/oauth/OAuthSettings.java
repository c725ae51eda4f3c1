package io.mailweir.link.oauth;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Term;
import java.net.URI;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * One {@code [source.oauth]}, or {@code [relay.oauth]}.
 *
 * @param source the name of its source, or null for the relay
 * @param refreshToken one that was got elsewhere, which serves until the provider replaces it
 */
public record OAuthSettings(
        @Nullable String source,
        Flow flow,
        Endpoints endpoints,
        String scope,
        String clientId,
        @Nullable String clientSecret,
        @Nullable String refreshToken) {
    /** How the first token is got. */
    public enum Flow implements Term {
        /** A person enters a code, on any machine (RFC 8628). */
        DEVICE,
        /** A person's browser returns to this machine (RFC 8252). */
        LOOPBACK,
        /** The application signs in as itself, and no person does. */
        CLIENT_CREDENTIALS
    }

    /** A provider need not have every flow. */
    public record Endpoints(
            URI token, @Nullable URI authorize, @Nullable URI device) {}

    /** What its refresh token is stored under. A token of another client, or in place of another, is of no use. */
    String account() {
        return requireNonNullElse(source, "[relay]") + " " + DigestUtils.sha256Hex(clientId + " " + refreshToken);
    }

    String loginCommand() {
        return source == null ? "`mailweir relay login`" : "`mailweir source login " + source + "`";
    }

    String table() {
        return source == null ? "[relay.oauth]" : "[source.oauth]";
    }

    @Override
    public String toString() {
        return String.join(" ", flow.id(), endpoints.toString(), scope, clientId);
    }
}
