package io.mailweir.app.cli;

import io.mailweir.app.config.Config;
import io.mailweir.app.config.ConfigFile;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** A command that reads the configuration. */
abstract class ConfiguredCommand implements Callable<Integer> {
    final Terminal terminal;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The configuration. Default: MAILWEIR_CONFIG, or else ./mailweir.toml.")
    private @Nullable Path file;

    ConfiguredCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    final Path configFile() {
        return ConfigFile.locate(file, terminal.environment());
    }

    final Config config() {
        return ConfigFile.load(file, terminal.environment());
    }

    /** For a command that keeps running, and logs. */
    final Config serviceConfig() {
        Config config = config();
        if (config.logFormat() == Config.LogFormat.JSON) {
            JsonLog.install();
        }
        return config;
    }

    final Config clientConfig() {
        return ConfigFile.loadForClient(file, terminal.environment());
    }
}
