package io.mailweir.intake.imap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mailweir.core.db.Database;
import io.mailweir.core.mailstore.Trace;
import io.mailweir.core.mailstore.WayIn;
import io.mailweir.intake.source.Folder;
import io.mailweir.intake.source.Location;
import io.mailweir.intake.source.SourceSettings;
import io.mailweir.link.account.Account;
import io.mailweir.link.oauth.OAuthSettings;
import io.mailweir.link.oauth.RefreshTokens;
import java.net.URLEncoder;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A folder on a server, and how to sign in there.
 *
 * @param processedFolder null leaves finished mail where it is
 */
public record ImapLocation(
        Account on,
        String folder,
        boolean readOnly,
        @Nullable String processedFolder,
        boolean leavesUntakenMail,
        boolean idle,

        Duration serverTimeout)
        implements Location {

    public static Optional<OAuthSettings> oauthOf(SourceSettings source) {
        return source.location() instanceof ImapLocation imap ? imap.on.oauth() : Optional.empty();
    }

    @Override
    public String url() {
        return (on.tls() == Account.Tls.AT_ONCE ? "imaps://" : "imap://") + URLEncoder.encode(on.user(), UTF_8) + "@"
                + server() + "/" + folder;
    }

    @Override
    public String account() {
        return on.user() + "/" + folder;
    }

    /** The folder's name as the server spells it. */
    String folderOn(ImapConnection connection) {
        return folder.equals("INBOX")
                ? folder
                : ImapConnection.named(connection.folders(), List.of(folder)).orElse(folder);
    }

    String server() {
        return on.server();
    }

    @Override
    public Trace trace() {
        return new Trace(WayIn.IMAP, on.host(), null, null);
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
            if (on.needsStore()) {
                return server() + " answers; `mailweir source` shows whether its token works";
            }
            new SignIn(this, null, clock).on(connection);
            connection.select(folderOn(connection), true);
            return folder + " on " + server() + " holds " + connection.mailCount() + " mails";
        }
    }
}
