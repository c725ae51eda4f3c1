package io.mailweir.intake.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mailweir.api.Term;
import io.mailweir.core.Secrets;
import java.net.URI;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * One {@code [source.oauth]}.
 *
 * @param source the name of its source
 * @param refreshToken one that was got elsewhere, which serves until the provider replaces it
 */
public record OAuthSettings(
        String source,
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
        return source + " "
                + HexFormat.of().formatHex(Secrets.sha256().digest((clientId + " " + refreshToken).getBytes(UTF_8)));
    }

    @Override
    public String toString() {
        return String.join(" ", flow.id(), endpoints.toString(), scope, clientId);
    }
}
