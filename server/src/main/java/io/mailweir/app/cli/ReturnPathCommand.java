package io.mailweir.app.cli;

import io.mailweir.app.config.ConfigException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Issues the return path of an outgoing mail, and rotates the key that signs them.")
final class ReturnPathCommand extends RemoteCommand {
    ReturnPathCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        throw new ConfigException("a command is missing; see `mailweir return-path --help`");
    }

    @Command(description = "Gives the addresses and the Message-ID for one mail.")
    void issue(@Parameters(paramLabel = "RECIPIENT") String recipient) {
        print(
                ask(api -> api.post("/v1/return-paths", Map.of("recipient", recipient))),
                issued -> Table.printFields(terminal, issued, "return_path", "reply_to", "message_id", "expires_at"));
    }

    @Command(name = "rotate-key", description = "Signs with a new key from now on.")
    void rotateKey(
            @Option(names = "--revoke", description = "Stop believing what the older keys have signed.")
                    boolean revoke) {
        print(
                ask(api -> api.post("/v1/return-paths/rotate-key", Map.of("revoke", revoke))),
                answer -> terminal.line(
                        "Key " + answer.path("key").asString() + " signs now. What the older ones have signed "
                                + (revoke ? "no longer counts." : "still counts.")));
    }
}
