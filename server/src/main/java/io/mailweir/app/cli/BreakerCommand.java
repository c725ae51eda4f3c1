package io.mailweir.app.cli;

import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Shows whether the breaker has stopped bounces from disabling, and the addresses that wait.")
final class BreakerCommand extends RemoteCommand {
    BreakerCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        print(ask(api -> api.get("/v1/breaker")), breaker -> {
            Table.printFields(terminal, breaker, "tripped", "tripped_at", "waiting", "limit", "period_seconds");
            if (breaker.path("waiting").asLong() > 0) {
                terminal.line("");
                waiting(20);
            }
        });
        return 0;
    }

    @Command(description = "Lists the addresses that wait.")
    void waiting(
            @Option(names = "--limit", paramLabel = "N", defaultValue = "100", description = "Default: 100.")
                    int limit) {
        printList(
                "/v1/breaker/waiting?",
                limit,
                "No address waits.",
                "address",
                "waiting_since",
                "last_bounce/reason",
                "last_bounce/diagnostic");
    }

    @Command(description = "Closes the breaker, and disables the addresses that wait.")
    void confirm() {
        close("confirm", "disabled");
    }

    @Command(description = "Closes the breaker, and resets the addresses that wait.")
    void discard() {
        close("discard", "reset");
    }

    private void close(String action, String result) {
        print(
                ask(api -> api.post("/v1/breaker/" + action, Map.of())),
                outcome -> terminal.line("The breaker is closed. Addresses " + result + ": "
                        + outcome.path("addresses").asLong() + "."));
    }
}
