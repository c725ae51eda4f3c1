package io.mailweir.app.cli;

import io.mailweir.app.backup.Backups;
import io.mailweir.app.config.Config;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Fills the configured store from a backup. The store must be new, and may be of either kind.")
final class RestoreCommand extends ConfiguredCommand {
    @Parameters(paramLabel = "FILE", description = "What `mailweir backup` has written.")
    private Path file;

    @Option(
            names = "--new-ids",
            negatable = true,
            defaultValue = "true",
            fallbackValue = "true",
            description =
                    "By default events, mail and IMAP go on with new ids, so that nobody takes what comes next for what they have seen."
                            + " --no-new-ids is for a backup that was taken after the service stopped.")
    private boolean newIds;

    RestoreCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        Config config = config();
        terminal.line("Restored %d mails to %s. Search fills up again once the service runs."
                .formatted(
                        Backups.restore(
                                file,
                                config,
                                newIds,
                                kept -> terminal.note(kept + " was there and stays; the backup has another.")),
                        config.store()));
        if (newIds && !config.sources().isEmpty()) {
            terminal.note(
                    "Mail that was fetched since the backup lies in each source's processed folder; see docs/backups.md.");
        }
        return 0;
    }
}
