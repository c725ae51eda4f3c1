package io.mailweir.parser.reply;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Knows the lines that name what stands below them: "-----Original Message-----", "Begin forwarded message:". */
final class Title {
    private static final Pattern DASHED = Pattern.compile("-{2,}+ ?+(.{2,40}?) ?-{2,}+ ?+(.*+)");
    private static final Set<String> ORIGINAL = Vocabulary.phrases(Cue.ORIGINAL);
    private static final Set<String> FORWARDED = Vocabulary.phrases(Cue.FORWARDED);

    private Title() {}

    static boolean isOriginal(Line line) {
        Matcher title = DASHED.matcher(line.words());
        return title.matches() && ORIGINAL.contains(title.group(1));
    }

    /** What follows the title on its own line, where Samsung's plain text puts the whole header block. */
    static String after(Line line) {
        Matcher title = DASHED.matcher(line.words());
        return title.matches() ? title.group(2) : "";
    }

    static boolean isForwarded(Line line) {
        String words = line.words();
        if (line.leadsIn() && FORWARDED.contains(words.substring(0, words.length() - 1))) {
            return true;
        }
        // Some programs go on with the sender's name before the closing dashes.
        return words.startsWith("--") && FORWARDED.stream().anyMatch(words::contains);
    }
}
