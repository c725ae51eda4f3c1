package io.mailweir.app.cli;

import io.mailweir.client.ApiClient;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Looks addresses up and resets them. Alone, it lists the disabled ones.")
final class AddressCommand extends RemoteCommand {
    AddressCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        disabled(100);
        return 0;
    }

    @Command(description = "Lists the disabled addresses.")
    void disabled(
            @Option(names = "--limit", paramLabel = "N", defaultValue = "100", description = "Default: 100.")
                    int limit) {
        printList(
                "/v1/disabled-addresses?",
                limit,
                "No address is disabled.",
                "address",
                "disabled_at",
                "disabled_reason",
                "last_bounce/diagnostic");
    }

    @Command(description = "Shows an address's score and history.")
    void show(
            @Parameters(paramLabel = "ADDRESS") String address,
            @Option(names = "--raw", description = "Add the last bounce's full text.") boolean raw) {
        print(ask(api -> api.get(path(address) + "?include_raw=" + raw)), item -> {
            Table.printFields(
                    terminal,
                    item,
                    "address",
                    "score",
                    "score_expires_at",
                    "disabled",
                    "disabled_at",
                    "disabled_reason");
            if (!item.path("history").isEmpty()) {
                terminal.line("");
                Table.print(
                        terminal,
                        item.path("history"),
                        "at",
                        "type",
                        "kind",
                        "reason",
                        "scoring",
                        "message",
                        "diagnostic");
            }
            if (item.at("/last_bounce/raw").isString()) {
                terminal.line("");
                item.at("/last_bounce/raw").asString().lines().forEach(terminal::line);
            }
        });
    }

    @Command(description = "Shows the score of each address.")
    void lookup(@Parameters(paramLabel = "ADDRESS", arity = "1..*") List<String> addresses) {
        print(
                ask(api -> api.post("/v1/addresses/lookup", Map.of("addresses", addresses))),
                answer -> printScores(terminal, answer));
    }

    @Command(description = "Enables an address and sets its score to 0.")
    void reset(@Parameters(paramLabel = "ADDRESS") String address) {
        print(
                ask(api -> api.post(path(address) + "/reset", Map.of())),
                item -> Table.printFields(terminal, item, "address", "score", "disabled"));
    }

    static void printScores(Terminal terminal, JsonNode lookup) {
        Table.print(
                terminal,
                lookup.path("items"),
                "address",
                "score",
                "disabled",
                "last_bounce/kind",
                "last_bounce/reason",
                "last_bounce/blame");
    }

    private static String path(String address) {
        return "/v1/addresses/" + ApiClient.encode(address);
    }
}
