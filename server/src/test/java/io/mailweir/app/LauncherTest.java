package io.mailweir.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Eventually;
import io.mailweir.testing.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launcher in a copy of the sources that has never been built. */
@Tag("slow")
class LauncherTest {
    private record Run(int status, String out, String err) {}

    @TempDir
    Path folder;

    private Path copy;

    @BeforeEach
    void copySources() throws IOException {
        copy = folder.resolve("a fresh clone");
        FileUtils.copyDirectory(
                new File(".."), copy.toFile(), file -> !file.getName().matches("target|\\.build|\\.git"));
        assertThat(copy.resolve("mailweir").toFile().setExecutable(true)).isTrue();
        Files.createSymbolicLink(folder.resolve("link"), folder.relativize(copy.resolve("mailweir")));
    }

    /** Nothing but the folder to search in says where the JDK is. */
    private ProcessBuilder launcher(String... args) {
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of("./link"), Stream.of(args)).toList())
                .directory(folder.toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        builder.environment().keySet().removeIf(name -> name.matches("JAVA_HOME|MAILWEIR_.*|.*_OPTIONS"));
        builder.environment()
                .put(
                        "MAILWEIR_JDK_DIRS",
                        Path.of(System.getProperty("java.home")).getParent().toString());
        return builder;
    }

    private Run run(ProcessBuilder launcher) throws Exception {
        int status = launcher.start().waitFor();
        return new Run(status, Files.readString(folder.resolve("out")), Files.readString(folder.resolve("err")));
    }

    @Test
    void buildsOnceRunsTheDemoAndHandsSignalsToTheJvm() throws Exception {
        Run first = run(launcher("demo", "--exit"));
        assertThat(first.status()).as(first.err()).isZero();
        assertThat(first.out())
                .startsWith("This mail came back")
                .containsPattern("address.disabled +gone@people.example");
        assertThat(first.err()).contains("building").hasLineCount(1);

        Files.setLastModifiedTime(copy.resolve("pom.xml"), FileTime.from(Instant.now()));
        Process demo = launcher("demo").start();
        try {
            Eventually.holds(() -> assertThat(folder.resolve("out")).content().contains("MAILWEIR_TOKEN"));
            assertThat(demo.info().command().orElseThrow()).endsWith("/java");
        } finally {
            demo.destroy();
        }
        assertThat(demo.waitFor()).isZero();
        assertThat(folder.resolve("err")).isEmptyFile();

        Files.writeString(copy.resolve("api/src/main/java/Broken.java"), "not Java");
        Run changed = run(launcher("--version"));
        assertThat(changed.status()).isEqualTo(1);
        assertThat(changed.out()).isEmpty();
        assertThat(changed.err()).contains("Broken.java", "the build failed");
    }

    @Test
    void saysInOneLineHowToGetWhatIsMissing() throws Exception {
        Path bin = Files.createDirectory(folder.resolve("bin"));
        for (String tool : List.of("bash", "dirname", "readlink", "find", "cksum", "sort")) {
            Files.createSymbolicLink(
                    bin.resolve(tool),
                    Path.of(Programs.run(List.of("sh", "-c", "command -v " + tool))
                            .strip()));
        }
        ProcessBuilder launcher = launcher("demo");
        launcher.environment().put("PATH", bin.toString());
        assertThat(run(launcher).err()).hasLineCount(1).contains("install Maven 3.8");
        launcher.environment().put("MAILWEIR_JDK_DIRS", bin.toString());
        assertThat(run(launcher).err()).hasLineCount(1).contains("JDK 25", "install");
    }
}
