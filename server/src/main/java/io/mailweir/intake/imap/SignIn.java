package io.mailweir.intake.imap;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.Failure;
import io.mailweir.intake.source.Folder;
import io.mailweir.link.account.Account;
import io.mailweir.link.oauth.AccessTokens;
import io.mailweir.link.oauth.OAuthSettings;
import io.mailweir.link.oauth.RefreshTokens;
import io.mailweir.link.oauth.TokenEndpoint;
import java.time.Clock;
import org.eclipse.angus.mail.imap.protocol.IMAPProtocol;
import org.jspecify.annotations.Nullable;

/** Signs in with a password or an access token. */
final class SignIn {
    private final ImapLocation location;
    private final @Nullable AccessTokens tokens;

    SignIn(ImapLocation location, @Nullable RefreshTokens store, Clock clock) {
        this.location = location;
        this.tokens = location.on().credentials() instanceof Account.OAuth(OAuthSettings oauth)
                ? new AccessTokens(oauth, store, clock)
                : null;
    }

    void on(ImapConnection connection) {
        if (location.on().credentials() instanceof Account.Password(String password)) {
            attempt(connection, "check the user and the password", wire -> {
                if (wire.hasCapability("AUTH=PLAIN")) { // unlike LOGIN, it carries any character
                    wire.authplain(null, location.on().user(), password);
                } else {
                    wire.login(location.on().user(), password);
                }
            });
            return;
        }
        if (!connection.has("AUTH=XOAUTH2")) {
            throw new Failure(location.server() + " does not offer XOAUTH2; use a password");
        }
        AccessTokens source = requireNonNull(tokens);
        boolean wasKept = source.hasOne();
        try {
            withToken(connection, source);
        } catch (Folder.SignInRefused e) {
            if (!wasKept) {
                throw e;
            }
            withToken(connection, source); // a token can be revoked before its time
        }
    }

    private void withToken(ImapConnection connection, AccessTokens source) {
        try {
            String token = source.get();
            attempt(
                    connection,
                    "check that the token's account may open this mailbox by IMAP",
                    wire -> wire.authoauth2(location.on().user(), token));
        } catch (TokenEndpoint.Refused e) {
            throw new Folder.SignInRefused(requireNonNull(e.getMessage()), e);
        } catch (Folder.SignInRefused e) {
            source.forget();
            throw e;
        }
    }

    private void attempt(ImapConnection connection, String cure, ImapConnection.Step step) {
        try {
            connection.run("sign in", step);
        } catch (Failure e) {
            throw connection.isOpen() ? new Folder.SignInRefused(e.getMessage() + "; " + cure, e) : e;
        }
        connection.run("list its capabilities", IMAPProtocol::capability);
    }
}
