package io.mailweir.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The code that the manual shows, so that tests run the very same. */
public final class Manual {
    private Manual() {}

    /** The block of a page whose first line is a comment with this title. */
    public static String block(String page, String title) throws IOException {
        Matcher block = Pattern.compile("(?:#|//) " + Pattern.quote(title) + "\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../docs", page)));
        assertThat(block.find()).as(title).isTrue();
        return block.group(1);
    }
}
