package io.mailweir.app.config;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.Failure;
import io.mailweir.core.Secrets;
import io.mailweir.core.token.Tokens;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The token that may do everything: the configured one, or else one that is made at the first start. */
public final class AdminToken {
    private final @Nullable String configured;
    private final Path file;

    AdminToken(@Nullable String configured, Path dataDir) {
        this.configured = configured;
        this.file = dataDir.resolve("admin-token");
    }

    public String readOrCreate() {
        try {
            if (configured == null) {
                Secrets.createFolder(requireNonNull(file.getParent()));
                Secrets.createFile(file, Tokens.newSecret() + "\n");
            }
        } catch (IOException e) {
            throw new Failure(
                    "cannot write " + file + ": " + Failure.describe(e) + "; check data_dir and its permissions", e);
        }
        return read();
    }

    public String read() {
        try {
            String token =
                    configured != null ? configured : Files.readString(file).strip();
            if (token.isEmpty()) {
                throw new Failure(file + " is empty; remove it, and the service makes a new token");
            }
            return token;
        } catch (IOException e) {
            throw new Failure(
                    "no token: " + Failure.describe(e)
                            + "; start `mailweir serve` with this configuration, or set MAILWEIR_TOKEN",
                    e);
        }
    }
}
