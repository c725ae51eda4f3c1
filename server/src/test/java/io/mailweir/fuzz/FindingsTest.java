package io.mailweir.fuzz;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FindingsTest {
    static Stream<Path> inputs() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/test/resources/fuzz"))) {
            return files.filter(Files::isRegularFile).sorted().toList().stream();
        }
    }

    @ParameterizedTest
    @MethodSource("inputs")
    void eachSeedAndFindingPassesItsTarget(Path input) throws Exception {
        Method target = Targets.class.getMethod(input.getParent().getFileName().toString(), byte[].class);

        assertThatCode(() -> target.invoke(null, (Object) Files.readAllBytes(input)))
                .doesNotThrowAnyException();
    }
}
