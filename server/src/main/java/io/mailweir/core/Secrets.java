package io.mailweir.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;

/** Makes secrets and keeps them, and the mail beside them, from the machine's other users. */
public final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    public static byte[] random(int bytes) {
        byte[] secret = new byte[bytes];
        RANDOM.nextBytes(secret);
        return secret;
    }

    /** Creates a folder that only its owner may enter. One that exists keeps its mode. */
    public static void createFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
    }

    /**
     * Creates a file of mode 600, whole or not at all.
     *
     * @return false when it existed, and so was left alone
     */
    public static boolean createFile(Path file, String content) throws IOException {
        return createFile(file, content.getBytes(UTF_8));
    }

    public static boolean createFile(Path file, byte[] content) throws IOException {
        if (Files.exists(file)) {
            return false;
        }
        Path draft = Files.createTempFile(requireNonNull(file.toAbsolutePath().getParent()), ".mailweir", null);
        try {
            Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(draft, file);
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
