package io.mailweir.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.core.net.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code mailweir serve} in a process of its own, with the launcher's heap. */
public final class MailweirProcess implements AutoCloseable {
    private final Process process;
    private final Path log;

    public MailweirProcess(Path folder, Map<String, String> environment, String toml) throws IOException {
        log = Files.createTempFile(folder, "serve", ".log");
        Path config = Files.writeString(folder.resolve("mailweir.toml"), toml);
        var builder = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-Xmx256m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:TieredStopAtLevel=1",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "io.mailweir.app.cli.Main",
                        "serve",
                        "--config=" + config)
                .redirectError(log.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("MAILWEIR_") || name.endsWith("_OPTIONS"));
        builder.environment().putAll(environment);
        process = builder.start();
    }

    /** Waits until it is ready, and returns where a listener is. */
    public Endpoint endpoint(String section) throws IOException {
        Eventually.holds(
                () -> assertThat(log().contains("ready:") || !process.isAlive()).isTrue());
        Matcher listener =
                Pattern.compile("ready:.* " + section + " on ([^,;]+)").matcher(log());
        assertThat(listener.find()).as(log()).isTrue();
        return Endpoint.parse(listener.group(1));
    }

    public String log() throws IOException {
        return Files.readString(log);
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
