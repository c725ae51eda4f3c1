package io.mailweir.app.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The configuration's file, for the settings that may change while the service runs. For one thread at a time. */
public final class Rereading {
    private final Path file;
    private final Map<String, String> environment;
    private String text;

    Rereading(Path file, Map<String, String> environment, String text) {
        this.file = file;
        this.environment = environment;
        this.text = text;
    }

    /** What the file says, if its text has changed since it was last read well. Throws a {@link ConfigException}. */
    Optional<Config> ifChanged() {
        // A pipe can be read only once, and an editor may have the file away or empty for a moment.
        String now = Files.isRegularFile(file) ? ConfigFile.read(file) : "";
        if (now.isEmpty() || now.equals(text)) {
            return Optional.empty();
        }
        Config changed = ConfigFile.parse(now, file, environment);
        text = now;
        return Optional.of(changed);
    }
}
