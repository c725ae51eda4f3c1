package io.mailweir.parser;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.mailweir.parser.mime.HtmlText;
import java.lang.management.ManagementFactory;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HtmlTreeTest {
    @ParameterizedTest
    @ValueSource(strings = {"b", "FONT"})
    void formattingThatIsLeftOpenIsNotCopiedIntoEveryParagraph(String name) {
        String attributes = IntStream.range(0, 500).mapToObj(i -> " a" + i).collect(joining());
        String open = IntStream.range(0, 12)
                .mapToObj(i -> "<" + name + " id=" + i + attributes + ">")
                .collect(joining());
        String html = "<p>" + open + "</p>" + "<p>a".repeat(5_000) + "<p>Last";
        assertReadInLittleMemory(() -> HtmlText.of(html));
        assertReadInLittleMemory(Sample.read("Content-Type: text/html\n\n" + html)::replyText);
    }

    private static void assertReadInLittleMemory(Supplier<String> text) {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        assertThat(text.get()).endsWith("Last");
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(64 << 20);
    }

    @Test
    void textBeyondTheLastParsedTagKeepsItsLines() {
        assertThat(HtmlText.of("<br>".repeat(25_000) + "a &amp; b<p class=x>c")).endsWith("\na & b\nc");
    }
}
