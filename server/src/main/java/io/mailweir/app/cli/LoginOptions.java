package io.mailweir.app.cli;

import io.mailweir.api.Term;
import io.mailweir.app.config.Config;
import io.mailweir.app.config.ConfigException;
import io.mailweir.core.db.Database;
import io.mailweir.link.oauth.Login;
import io.mailweir.link.oauth.OAuthSettings;
import io.mailweir.link.oauth.RefreshTokens;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a {@code login}, and the login itself. */
final class LoginOptions {
    @Option(names = "--flow", paramLabel = "FLOW", description = "device or loopback. Default: the configuration's.")
    private @Nullable String flow;

    @Option(names = "--port", paramLabel = "PORT", description = "Where the browser returns to. Default: a free one.")
    private int port;

    /** Gets a token and stores it: through the route of a running service, or else by itself. */
    void run(RemoteCommand command, Config config, OAuthSettings oauth, String route)
            throws IOException, InterruptedException {
        var login = new Login(oauth, command.terminal::note);
        OAuthSettings.Flow chosen = flow == null
                ? oauth.flow()
                : Term.of(OAuthSettings.Flow.class, RemoteCommand.term("--flow", OAuthSettings.Flow.class, flow));
        String token = switch (oauth.flow() == OAuthSettings.Flow.CLIENT_CREDENTIALS ? oauth.flow() : chosen) {
            case DEVICE -> login.byDeviceCode();
            case LOOPBACK -> login.byLoopback(port);
            case CLIENT_CREDENTIALS ->
                throw new ConfigException("client credentials need no login; `mailweir check` tries them");
        };
        if (command.isLocal() && !config.http().local().answers()) {
            try (Database database = Database.open(config.store())) {
                new RefreshTokens(database).save(oauth, token);
            }
        } else {
            command.ask(api -> api.put(route, Map.of("refresh_token", token)));
        }
    }
}
