package io.mailweir.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Real programs that tests need, and what happens where one cannot be had. */
public final class Programs {
    public static final boolean ROOT = System.getProperty("user.name").equals("root");

    /** As in {@code scripts/test --fast}. */
    private static final boolean NONE_WANTED = Boolean.getBoolean("programs.none");

    /** Each JVM of a run begins at another place. */
    private static final AtomicInteger NEXT_PORT =
            new AtomicInteger(10_000 + (int) (ProcessHandle.current().pid() % 101) * 200);

    private Programs() {}

    /** Skips the test and notes the cure for scripts/test to print. With CI=true it fails instead. */
    public static void require(boolean available, String whatAndCure) throws IOException {
        Assumptions.assumeFalse(NONE_WANTED);
        assertThat(available || !"true".equals(System.getenv("CI")))
                .as("CI does not skip " + whatAndCure)
                .isTrue();
        prefer(available, whatAndCure);
    }

    /** Skips the test in the same way, and in CI too. */
    public static void prefer(boolean available, String whatAndCure) throws IOException {
        Assumptions.assumeFalse(NONE_WANTED);
        if (!available) {
            Files.writeString(
                    Path.of("target/skipped.txt"),
                    whatAndCure + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
            Assumptions.abort(whatAndCure);
        }
    }

    /** Runs a command that must succeed, and returns its output. */
    public static String run(List<String> command) throws IOException, InterruptedException {
        Path output = Files.createTempFile("mailweir-test", ".log");
        try {
            Process process = new ProcessBuilder(command)
                    .directory(output.getParent().toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            int status = process.waitFor();
            assertThat(status)
                    .as("%s printed: %s", command, Files.readString(output))
                    .isZero();
            return Files.readString(output);
        } finally {
            Files.delete(output);
        }
    }

    /** Writes the files key and cert, for localhost. */
    public static void makeCertificate(Path folder) throws IOException, InterruptedException {
        run(List.of(
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "rsa:2048",
                "-nodes",
                "-subj",
                "/CN=test",
                "-addext",
                "subjectAltName=DNS:localhost",
                "-keyout",
                folder + "/key",
                "-out",
                folder + "/cert"));
    }

    public static Optional<Path> find(String program) {
        return Stream.of(System.getenv("PATH").split(":"))
                .map(bin -> Path.of(bin, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** No port is given twice. They lie below those that the system gives out itself, so no socket takes one before its server does. */
    public static int freePort() throws IOException {
        while (true) {
            try (var socket = new ServerSocket(NEXT_PORT.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException _) {
                // It is in use.
            }
        }
    }

    /** A temporary folder that a server's own user can enter. */
    public static Path openFolder(String prefix) throws IOException {
        return Files.setPosixFilePermissions(
                Files.createTempDirectory(prefix), PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    static void signal(Process process, String name) {
        try {
            run(List.of("sh", "-c", "kill -" + name + " " + process.pid()));
        } catch (IOException | InterruptedException e) {
            process.destroy();
        }
    }

    /** Returns once none of them can write any more. The parent is halted first, or it would replace its children. */
    static void killWithChildren(Process process) {
        signal(process, "STOP");
        List<ProcessHandle> children = process.descendants().toList();
        children.forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
        Eventually.holds(() -> assertThat(children).allMatch(Programs::ended));
    }

    /** An orphan counts as alive until someone reaps it, which a container may never do. It has no command then. */
    private static boolean ended(ProcessHandle process) {
        return process.info().command().isEmpty();
    }
}
