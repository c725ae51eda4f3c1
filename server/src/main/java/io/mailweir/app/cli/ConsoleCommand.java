package io.mailweir.app.cli;

import java.util.Map;
import picocli.CommandLine.Command;

@Command(description = "Prints a link that signs in to the web console, once and within an hour.")
final class ConsoleCommand extends RemoteCommand {
    ConsoleCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        print(
                ask(api -> api.post("/v1/console-links", Map.of())),
                link -> terminal.line(service().uri().toString().replaceFirst("/$", "")
                        + link.path("path").asString()));
        return 0;
    }
}
