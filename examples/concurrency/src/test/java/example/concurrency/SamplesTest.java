package example.concurrency;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SamplesTest {
    private static final Path ROOT = Path.of("../..");

    @ParameterizedTest
    @CsvSource({
        "WaitOnSocket, has read: Hello",
        "ThreadPerConnection, answered!",
        "YieldInLoop, got its turn",
        "ContendedLock, 451.*250",
        "Offload, carriers.* ms.*pool.* ms"
    })
    void eachSampleRuns(String name, String expected) throws Exception {
        Process java = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-cp",
                        "target/classes",
                        "example.concurrency." + name)
                .redirectErrorStream(true)
                .start();
        assertThat(new String(java.getInputStream().readAllBytes(), UTF_8)).containsPattern("(?s)" + expected);
        assertThat(java.waitFor()).isZero();
    }

    @Test
    void theManualAndThePageShowTheSourcesCode() throws IOException {
        assertThat(ROOT.resolve("docs/concurrency.md"))
                .content()
                .as("replace its end with what Gallery --markdown prints")
                .endsWith(Gallery.markdown(ROOT));
        HttpServer server = Gallery.serve(ROOT);
        try (InputStream page = URI.create(
                        "http://127.0.0.1:" + server.getAddress().getPort())
                .toURL()
                .openStream()) {
            assertThat(new String(page.readAllBytes(), UTF_8))
                    .contains(Gallery.SAMPLES)
                    .contains("Supplier&lt;String> work");
        } finally {
            server.stop(0);
        }
    }
}
