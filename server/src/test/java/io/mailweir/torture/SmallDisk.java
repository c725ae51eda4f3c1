package io.mailweir.torture;

import static org.assertj.core.api.Assertions.assertThatIOException;

import io.mailweir.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.input.NullInputStream;

/** A file system in memory that a test can fill up. Mounting it needs root. */
record SmallDisk(Path folder) implements AutoCloseable {
    static Optional<SmallDisk> mount() throws IOException, InterruptedException {
        Path folder = Programs.openFolder("mailweir-disk");
        if (new ProcessBuilder("mount", "-t", "tmpfs", "-o", "size=1g,mode=755", "tmpfs", folder.toString())
                        .start()
                        .waitFor()
                == 0) {
            return Optional.of(new SmallDisk(folder));
        }
        Files.delete(folder);
        return Optional.empty();
    }

    void fill() {
        assertThatIOException()
                .isThrownBy(() -> Files.copy(new NullInputStream(Long.MAX_VALUE), folder.resolve("ballast")));
    }

    void makeRoom() throws IOException {
        Files.delete(folder.resolve("ballast"));
    }

    @Override
    public void close() throws IOException, InterruptedException {
        Programs.run(List.of("umount", "--lazy", folder.toString()));
        Files.delete(folder);
    }
}
