package io.mailweir.app.cli;

import io.mailweir.app.config.Config;
import io.mailweir.app.config.ConfigException;
import io.mailweir.link.oauth.OAuthSettings;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Signs in to the relay that probes leave through.")
final class RelayCommand extends RemoteCommand {
    RelayCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        throw new ConfigException("a command is missing; see `mailweir relay --help`");
    }

    @Command(description = "Gets the relay's first OAuth token, with or without a running service.")
    void login(@Mixin LoginOptions options) throws IOException, InterruptedException {
        Config config = config();
        OAuthSettings oauth = Optional.ofNullable(config.relay())
                .flatMap(relay -> relay.account().oauth())
                .orElseThrow(() -> new ConfigException("the configuration has no [relay.oauth]"));
        options.run(this, config, oauth, "/v1/relay/token");
        terminal.line("The relay's token is stored.");
    }
}
