package io.mailweir.app.cli;

import io.mailweir.app.backup.Backups;
import io.mailweir.app.config.Config;
import io.mailweir.app.config.ConfigException;
import io.mailweir.core.db.Dialect;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Copies the SQLite store in data_dir to an empty PostgreSQL database. Stop the service first.")
final class CopyStoreCommand extends ConfiguredCommand {
    @Parameters(
            paramLabel = "URL",
            arity = "0..1",
            description = "postgresql://user:secret@host/database. Default: store.url.")
    private @Nullable String url;

    CopyStoreCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        Config config = config();
        Dialect target;
        try {
            target = url == null ? config.store() : Dialect.postgresql(url);
        } catch (IllegalArgumentException e) {
            throw new ConfigException("URL: " + e.getMessage());
        }
        if (!target.isShared()) {
            throw new ConfigException("name the PostgreSQL database in store.url, or as an argument");
        }
        terminal.line("Copied %d mails to %s. Start the service with store.url set to it."
                .formatted(Backups.move(config.dataDir(), target), target));
        return 0;
    }
}
