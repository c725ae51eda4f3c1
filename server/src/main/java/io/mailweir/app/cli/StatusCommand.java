package io.mailweir.app.cli;

import picocli.CommandLine.Command;

@Command(description = "Shows how much is stored and waiting, and how the subscribers and sources are doing.")
final class StatusCommand extends RemoteCommand {
    StatusCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        print(ask(api -> api.get("/v1/status")), status -> {
            Table.printFields(
                    terminal,
                    status,
                    "messages",
                    "backlog",
                    "idle",
                    "search_backlog",
                    "events",
                    "disabled_addresses",
                    "unconfirmed_addresses",
                    "held_bounces",
                    "dead_jobs");
            Table.printSection(terminal, status.path("subscribers"), "name", "behind", "pending", "dead", "paused");
            if (!status.path("sources").isEmpty()) {
                terminal.line("");
                SourceCommand.printSources(terminal, status.path("sources"));
            }
            status.path("warnings").forEach(warning -> terminal.line("Warning: " + warning.asString()));
            status.path("notes").forEach(note -> terminal.line("Note: " + note.asString()));
        });
        return 0;
    }
}
