package io.mailweir.parser.reply;

import io.mailweir.parser.reply.Line.Mark;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds where a body stops being the author's: at a forwarded mail, or at an earlier one that has no quote marks. */
final class History {
    /**
     * The end of what the author wrote.
     *
     * @param at the place of the first line that is not the author's
     * @param keepsRest whether the lines from there on belong in the result, untouched
     */
    record Cut(int at, boolean keepsRest) {}

    private static final Pattern INLINE = Pattern.compile(Vocabulary.phrases(Cue.INLINE).stream()
            .map(Pattern::quote)
            .collect(Collectors.joining("|", "(?<![a-z])(?:", ")(?![a-z])")));

    private final List<Line> lines;
    private final Subject subject;
    private final int firstWords;
    private final boolean hasQuote;

    private History(List<Line> lines, Subject subject) {
        this.lines = lines;
        this.subject = subject;
        this.firstWords = Line.nextWithWords(lines, 0);
        this.hasQuote = lines.stream().anyMatch(line -> line.mark() == Mark.QUOTED);
    }

    static Cut find(List<Line> lines, Subject subject) {
        var history = new History(lines, subject);
        return subject.purpose() == Subject.Purpose.FORWARD ? history.inForward() : history.inOtherMail();
    }

    /** If its start is not found, the whole body is kept, lest a signature swallow the forwarded mail. */
    private Cut inForward() {
        for (int at = 0; at < lines.size(); at++) {
            Line line = lines.get(at);
            if (Title.isForwarded(line)
                    || Title.isOriginal(line)
                    || line.isRule()
                    || line.isQuote()
                    || HeaderBlock.label(line.words()) == Cue.FROM) {
                return new Cut(at, true);
            }
        }
        return new Cut(0, true);
    }

    private Cut inOtherMail() {
        int afterBlock = 0;
        for (int at = 0; at < lines.size(); at++) {
            Line line = lines.get(at);
            if (Title.isForwarded(line) && !isQuotedFromEarlierMail(at)) {
                return new Cut(at, true);
            }
            if (!subject.answers() || line.isQuote() || line.isBlank() || at < afterBlock) {
                continue;
            }
            if (subject.purpose() == Subject.Purpose.REPLY
                    && (line.mark() == Mark.HISTORY
                            || (Title.isOriginal(line) && HeaderBlock.label(Title.after(line)) == Cue.FROM))) {
                return cut(at);
            }
            HeaderBlock block = HeaderBlock.at(lines, at);
            if (block != null) {
                afterBlock = block.end();
                // Where the earlier mail has quote marks, answers may stand between them.
                if (opensHistory(lines, at, block, subject) && !isQuoted(Line.nextWithWords(lines, block.end()))) {
                    return cut(at);
                }
            } else if (!hasQuote) {
                // Yahoo's plain text marks nothing. With no words above, what is below is more likely the answer.
                int first = Attribution.endingAt(lines, at);
                if (first > firstWords
                        && Attribution.isUnmistakable(lines, first, at)
                        && !isQuote(Line.nextWithWords(lines, at + 1))) {
                    return cut(first);
                }
            }
        }
        return new Cut(lines.size(), false);
    }

    /** Whether the block at {@code start} is a mail program's, going by what stands above it too. */
    static boolean opensHistory(List<Line> lines, int start, HeaderBlock block, Subject subject) {
        int above = Line.lastWithWords(lines, start);
        Line last = above < 0 ? Line.BLANK : lines.get(above);
        boolean ruled = lines.subList(Math.max(above, 0), start).stream().anyMatch(Line::isRule);
        return (ruled || !last.leadsIn()) && block.opensHistory(subject, Title.isOriginal(last), ruled);
    }

    /** The place of the title and rule that belong to what begins at {@code start}, or {@code start} itself. */
    static int withOrnaments(List<Line> lines, int start) {
        int first = start;
        for (int above = Line.lastWithWords(lines, first); above >= 0; above = Line.lastWithWords(lines, first)) {
            Line line = lines.get(above);
            if (line.isQuote() || !(line.isRule() || Title.isOriginal(line))) {
                break;
            }
            first = above;
        }
        return first;
    }

    private Cut cut(int at) {
        int first = withOrnaments(lines, at);
        // Answers inside an unmarked mail cannot be told from it, so all of it stays.
        return new Cut(
                first,
                lines.subList(0, first).stream()
                        .anyMatch(line ->
                                !line.isQuote() && INLINE.matcher(line.words()).find()));
    }

    /** Apple Mail and Yahoo put the title of a forward inside the quote, as its first line. */
    private boolean isQuotedFromEarlierMail(int at) {
        int above = Line.lastWithWords(lines, at);
        return isQuote(at) && above >= 0 && (isQuote(above) || Attribution.endingAt(lines, above) >= 0);
    }

    private boolean isQuote(int at) {
        return at < lines.size() && lines.get(at).isQuote();
    }

    private boolean isQuoted(int at) {
        return at < lines.size() && lines.get(at).mark() == Mark.QUOTED;
    }
}
