package io.mailweir.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.app.cli.Main;
import io.mailweir.link.net.Endpoint;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code mailweir serve} in a process of its own, with the launcher's heap. */
public final class MailweirProcess implements AutoCloseable {
    /** An archive of classes takes only jars, and no folder may come before those. */
    private static final List<String> CLASS_PATH = Stream.of(
                    System.getProperty("java.class.path").split(":"))
            .sorted(Comparator.comparing(entry -> !entry.endsWith(".jar")))
            .toList();

    private final Process process;
    private final Path log;

    public MailweirProcess(Path folder, Map<String, String> environment, String toml) throws IOException {
        this(Main.class, folder, environment, toml);
    }

    public MailweirProcess(Class<?> main, Path folder, Map<String, String> environment, String toml)
            throws IOException {
        this(main, "-XX:TieredStopAtLevel=1", folder, environment, toml);
    }

    /** With the optimising compiler, which pays for its time only on large inputs. */
    public static MailweirProcess forHeavyWork(Path folder, Map<String, String> environment, String toml)
            throws IOException {
        return new MailweirProcess(Main.class, "-XX:InlineSmallCode=1000", folder, environment, toml);
    }

    private MailweirProcess(Class<?> main, String compiler, Path folder, Map<String, String> environment, String toml)
            throws IOException {
        log = Files.createTempFile(folder, "serve", ".log");
        Path config = Files.writeString(folder.resolve("mailweir.toml"), toml);
        var builder = java(
                        List.of(compiler, "-XX:SharedArchiveFile=" + loadedClasses()),
                        CLASS_PATH,
                        main.getName(),
                        "serve",
                        "--config=" + config)
                .redirectError(log.toFile());

        builder.environment().putAll(environment);
        process = builder.start();
    }

    private static ProcessBuilder java(List<String> options, List<String> classPath, String... args) {
        var builder = new ProcessBuilder(Stream.of(
                        List.of(
                                System.getProperty("java.home") + "/bin/java",
                                "-Xmx256m",
                                "-XX:+ExitOnOutOfMemoryError",
                                "-XX:+UseSerialGC",
                                "-Xlog:disable",
                                "--enable-native-access=ALL-UNNAMED"),
                        options,
                        List.of("-cp", String.join(":", classPath)),
                        List.of(args))
                .flatMap(List::stream)
                .toList());
        builder.environment().keySet().removeIf(name -> name.startsWith("MAILWEIR_") || name.endsWith("_OPTIONS"));
        return builder;
    }

    /** An archive of the libraries' classes, which halves the time to start. The first test that needs it makes it for all. */
    private static synchronized Path loadedClasses() throws IOException {
        Path archive = Path.of("target/classes.jsa").toAbsolutePath();
        try (var lock = FileChannel.open(
                        Path.of(archive + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                var _ = lock.lock()) {
            if (Files.notExists(archive)) {
                run(java(
                        List.of("-XX:TieredStopAtLevel=1", "-XX:DumpLoadedClassList=" + archive + ".list"),
                        CLASS_PATH,
                        Main.class.getName(),
                        "demo",
                        "--exit"));
                run(java(
                        List.of(
                                "-Xshare:dump",
                                "-XX:SharedClassListFile=" + archive + ".list",
                                "-XX:SharedArchiveFile=" + archive),
                        CLASS_PATH.stream()
                                .filter(entry -> entry.endsWith(".jar"))
                                .toList()));
                assertThat(archive).exists();
            }
        }
        return archive;
    }

    private static void run(ProcessBuilder command) throws IOException {
        command.redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .onExit()
                .join();
    }

    /** Returns false when it has ended instead. */
    public boolean awaitReady() throws IOException {
        Eventually.holds(
                () -> assertThat(log().contains("ready:") || !isAlive()).isTrue());
        return log().contains("ready:");
    }

    /** Waits until it is ready, and returns where a listener is. */
    public Endpoint endpoint(String section) throws IOException {
        awaitReady();
        Matcher listener =
                Pattern.compile("ready:.* " + section + " on ([^,;]+)").matcher(log());
        assertThat(listener.find()).as(log()).isTrue();
        return Endpoint.parse(listener.group(1));
    }

    public String log() throws IOException {
        return Files.readString(log);
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Writes a line to its standard input. */
    public void tell(String line) throws IOException {
        process.outputWriter(UTF_8).append(line).append('\n').flush();
    }

    public void signal(String name) {
        Programs.signal(process, name);
    }

    public void terminate() {
        process.destroy();
    }

    public int exitStatus() throws InterruptedException {
        assertThat(process.waitFor(90, TimeUnit.SECONDS)).isTrue();
        return process.exitValue();
    }

    /** SIGKILL. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
