package io.mailweir.app.cli;

import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Marks senders as bulk, or bans them. Alone, it lists the marks.")
final class SenderCommand extends RemoteCommand {
    SenderCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        list(100);
        return 0;
    }

    @Command(description = "Lists the senders that were ever marked.")
    void list(
            @Option(names = "--limit", paramLabel = "N", defaultValue = "100", description = "Default: 100.")
                    int limit) {
        printList("/v1/senders?", limit, "No sender is marked.", "address", "bulk", "banned");
    }

    @Command(description = "Shows a sender's marks.")
    void show(@Parameters(paramLabel = "ADDRESS") String address) {
        printSender(ask(api -> api.get("/v1/senders/" + segment(address))));
    }

    @Command(description = "Makes all of a sender's mail bulk, stored and future.")
    void bulk(
            @Parameters(paramLabel = "ADDRESS") String address,
            @Option(names = "--no", description = "Remove the mark.") boolean no) {
        printSender(ask(api -> api.put("/v1/senders/" + segment(address), Map.of("bulk", !no))));
    }

    @Command(description = "Keeps a sender's future mail from every subscriber. It is still stored.")
    void ban(
            @Parameters(paramLabel = "ADDRESS") String address,
            @Option(names = "--no", description = "Lift the ban.") boolean no) {
        printSender(ask(api -> api.put("/v1/senders/" + segment(address), Map.of("banned", !no))));
    }

    private void printSender(JsonNode sender) {
        print(sender, _ -> Table.printFields(terminal, sender, "address", "bulk", "banned"));
    }
}
