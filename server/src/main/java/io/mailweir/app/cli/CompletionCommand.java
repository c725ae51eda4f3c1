package io.mailweir.app.cli;

import java.util.function.Supplier;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(description = "Prints the completion script for bash and zsh. Use it with: source <(mailweir completion)")
final class CompletionCommand implements Runnable {
    private final Terminal terminal;
    private final Supplier<CommandLine> everyCommand;

    CompletionCommand(Terminal terminal, Supplier<CommandLine> everyCommand) {
        this.terminal = terminal;
        this.everyCommand = everyCommand;
    }

    @Override
    public void run() {
        terminal.out().print(AutoComplete.bash("mailweir", everyCommand.get()));
    }
}
