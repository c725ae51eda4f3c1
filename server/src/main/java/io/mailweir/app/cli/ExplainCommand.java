package io.mailweir.app.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Shows each fact of a mail, what made it and what that read.")
final class ExplainCommand extends RemoteCommand {
    @Parameters(paramLabel = "ID", description = "The mail's id.")
    private String id = "";

    ExplainCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        explain(this, id);
        return 0;
    }

    static void explain(RemoteCommand command, String id) {
        Terminal terminal = command.terminal;
        command.print(command.ask(api -> api.get(MessageCommand.path(id) + "/explain")), explanation -> {
            if (explanation.path("facts").isEmpty()) {
                terminal.line("Mail " + id + " has not been processed yet.");
            } else {
                terminal.line("Its kind is " + explanation.path("kind").asString() + ". Decided by: "
                        + explanation.path("rule").asString("nothing, since it could not be read") + ".");
                terminal.line("");
            }
            for (JsonNode fact : explanation.path("facts")) {
                terminal.line(fact.path("name").asString() + " = " + fact.path("value"));
                Table.printFields(terminal, fact, "error", "extension", "version", "reads");
                terminal.line("");
            }
        });
    }
}
