package io.mailweir.app.cli;

import io.mailweir.app.backup.Backups;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Writes the store, the admin token and the extensions to one new file. The service may be running.")
final class BackupCommand extends ConfiguredCommand {
    @Parameters(paramLabel = "FILE", description = "It will hold all mail and the signing keys, so keep it private.")
    private Path file;

    BackupCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        terminal.line("Backed up %d mails to %s.".formatted(Backups.write(config(), file), file));
        return 0;
    }
}
