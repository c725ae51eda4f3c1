package io.mailweir.app.config;

import io.mailweir.process.priority.PrioritySettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The configuration's file, for the settings that may change while the service runs. For one thread at a time. */
public final class Rereading {
    private final Path file;
    private final Map<String, String> environment;
    private String text;
    private @Nullable PrioritySettings changed;

    Rereading(Path file, Map<String, String> environment, String text) {
        this.file = file;
        this.environment = environment;
        this.text = text;
    }

    /** What the file says now, or nothing while it is as it was at the start. Throws a {@link ConfigException}. */
    public Optional<PrioritySettings> priority() {
        // A pipe can be read only once, and an editor may have the file away or empty for a moment.
        String now = Files.isRegularFile(file) ? ConfigFile.read(file) : "";
        if (!now.isEmpty() && !now.equals(text)) {
            changed = ConfigFile.parse(now, file, environment).priority();
            text = now;
        }
        return Optional.ofNullable(changed);
    }
}
