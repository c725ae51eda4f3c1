package io.mailweir.app.cli;

import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Shows the mail that waits to be processed or for a callback, most urgent first.")
final class QueueCommand extends RemoteCommand {
    @Option(names = "--limit", paramLabel = "N", description = "Default: 20.")
    private int limit = 20;

    QueueCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        print(ask(api -> api.get("/v1/queue?limit=" + limit)), queue -> {
            Table.print(terminal, queue.path("levels"), "level", "min", "max", "unprocessed", "callbacks");
            Table.printSection(terminal, queue.path("rules"), "mailboxes", "senders", "subjects", "level");
            Table.printSection(
                    terminal,
                    queue.path("waiting"),
                    "message",
                    "level",
                    "priority",
                    "waits_for",
                    "mailbox",
                    "size",
                    "received_at");
            if (queue.hasNonNull("error")) {
                terminal.note(
                        "The rules stay as they were: " + queue.path("error").asString());
            }
        });
        return 0;
    }

    @Command(description = "Gives the waiting mail its priority anew, by the rules that the configuration has now.")
    void reprioritize() {
        print(
                ask(api -> api.post("/v1/queue/reprioritize", Map.of())),
                result -> terminal.line("%d of %d waiting mails have another priority now."
                        .formatted(
                                result.path("changed").asInt(),
                                result.path("waiting").asInt())));
    }
}
