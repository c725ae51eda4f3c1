package io.mailweir.app.backup;

import io.mailweir.core.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.input.BoundedInputStream;

/** The SHA-256 of a backup, which stands at its end. SQLite ignores what follows its last page. */
final class Seal {
    private static final int BYTES = 32;

    private Seal() {}

    static void add(Path file) throws IOException {
        Files.write(file, digest(file, Files.size(file)), StandardOpenOption.APPEND, StandardOpenOption.SYNC);
    }

    static void require(Path file) {
        try (InputStream end = Files.newInputStream(file)) {
            long size = Math.max(0, Files.size(file) - BYTES);
            end.skipNBytes(size);
            if (!Arrays.equals(end.readAllBytes(), digest(file, size))) {
                throw new Failure(file + " is damaged, or is no backup of Mailweir's; use another");
            }
        } catch (IOException e) {
            throw new Failure(
                    "cannot read " + file + ": " + Failure.describe(e)
                            + "; name a file that `mailweir backup` has written",
                    e);
        }
    }

    private static byte[] digest(Path file, long size) throws IOException {
        try (InputStream in =
                BoundedInputStream.builder().setPath(file).setMaxCount(size).get()) {
            return DigestUtils.sha256(in);
        }
    }
}
