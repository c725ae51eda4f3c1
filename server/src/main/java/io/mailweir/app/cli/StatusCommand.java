package io.mailweir.app.cli;

import picocli.CommandLine.Command;

@Command(description = "Shows how much is stored and waiting, and how the subscribers are doing.")
final class StatusCommand extends RemoteCommand {
    StatusCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        print(ask(api -> api.get("/v1/status")), status -> {
            Table.printFields(
                    terminal, status, "messages", "backlog", "idle", "events", "disabled_addresses", "dead_jobs");
            if (!status.path("subscribers").isEmpty()) {
                terminal.line("");
                Table.print(terminal, status.path("subscribers"), "name", "behind", "pending", "dead", "paused");
            }
        });
        return 0;
    }
}
