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
            description =
                    "Use it if the service ran on after the backup. Events get new ids and IMAP a new UIDVALIDITY,"
                            + " so that nobody takes what comes next for what they have seen.")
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
        if (!newIds) {
            terminal.note(
                    "If the service ran on after this backup, new events and IMAP mail will repeat ids that it gave out."
                            + " To prevent that, remove this store and restore with --new-ids.");
        }
        return 0;
    }
}
