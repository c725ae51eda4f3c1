package io.mailweir.parser.reply;

import java.util.List;

/**
 * A line of a body.
 *
 * @param text what is shown if the line is kept, with any quote marks
 * @param words the line without quote marks, {@link Vocabulary#fold folded}; of a long line, only its two ends
 */
record Line(Mark mark, String text, String words) {
    /** What the syntax says of a line. Authors can make nearly all of these too, so a mark alone removes little. */
    enum Mark {
        PLAIN,
        /** After "&gt;", or in an element that mail programs quote with. */
        QUOTED,
        /** In any other blockquote. */
        INDENTED,
        ATTRIBUTION,
        SIGNATURE,
        /** In the element with which Outlook opens the earlier mail. */
        HISTORY,
        /** A drawn line, which has no text. */
        RULE;

        boolean isQuote() {
            return this == QUOTED || this == INDENTED;
        }
    }

    static final Line BLANK = new Line(Mark.PLAIN, "", "");

    /** The lines of a body that are told apart. What follows counts as one plain line. */
    static final int MAX_COUNT = 100_000;

    /** No program's wording is longer, and every pattern's cost is bounded by it. */
    static final int MAX_WORDS_LENGTH = 400;

    static Line of(Mark mark, String text) {
        int start = 0;
        while (mark == Mark.QUOTED && start < text.length() && "> ".indexOf(text.charAt(start)) >= 0) {
            start++;
        }
        String words = text.substring(start).strip();
        if (words.length() > 2 * MAX_WORDS_LENGTH) {
            words = words.substring(0, MAX_WORDS_LENGTH) + "…" + words.substring(words.length() - MAX_WORDS_LENGTH);
        }
        return new Line(mark, text, Vocabulary.fold(words));
    }

    /** The place of the first line with words from {@code start} on, or the number of lines. */
    static int nextWithWords(List<Line> lines, int start) {
        int at = start;
        while (at < lines.size() && lines.get(at).isBlank()) {
            at++;
        }
        return at;
    }

    /** The place of the last line with words before {@code end}, or -1. */
    static int lastWithWords(List<Line> lines, int end) {
        int at = end - 1;
        while (at >= 0 && lines.get(at).isBlank()) {
            at--;
        }
        return at;
    }

    boolean isBlank() {
        return words.isEmpty();
    }

    boolean isQuote() {
        return mark.isQuote();
    }

    boolean isRule() {
        return mark == Mark.RULE || (words.length() >= 8 && words.chars().allMatch(c -> c == '_' || c == '-'));
    }

    /** Whether it announces what follows. */
    boolean leadsIn() {
        return words.endsWith(":");
    }
}
