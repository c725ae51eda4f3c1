package io.mailweir.app.cli;

import static java.util.Objects.requireNonNull;

import io.mailweir.api.Term;
import io.mailweir.app.config.ConfigFile;
import io.mailweir.app.config.Profile;
import io.mailweir.core.Failure;
import io.mailweir.core.Secrets;
import io.mailweir.process.retention.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Writes a configuration that explains every setting.")
final class InitCommand extends ConfiguredCommand {
    @Option(
            names = "--profile",
            paramLabel = "PROFILE",
            description = "newsletter, if you mail an address weekly or less often.")
    private String profile = Profile.DEFAULT.id();

    InitCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        Path file = configFile();
        Profile chosen = Term.of(Profile.class, RemoteCommand.term("--profile", Profile.class, profile));
        try {
            Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
            if (!Secrets.createFile(file, chosen.applyTo(ConfigFile.template()))) {
                throw new Failure(file + " exists and was left alone; remove it, or name another file with --config");
            }
        } catch (IOException e) {
            throw new Failure(
                    "cannot write " + file + ": " + Failure.describe(e) + "; name another file with --config", e);
        }
        terminal.line("Wrote " + file + ". Edit it, try it with `mailweir check`, then run `mailweir serve`.");
        terminal.line(
                "Unless its [retention] says otherwise, notices and absence notes lose their text after %d days, and people's mail stays."
                        .formatted(
                                requireNonNull(Limits.DEFAULT.automatic()).age().toDays()));
        return 0;
    }
}
