package io.mailweir.parser.reply;

import io.mailweir.parser.reply.Line.Mark;
import java.util.ArrayList;
import java.util.List;

/** Takes the quotes of earlier mail out of a body, and leaves those that the author made. */
final class Quotes {
    /**
     * A run of quoted lines.
     *
     * @param heading the place of the attribution or header block above it, or else of the blank lines there
     */
    private record Quote(int heading, int start, int end, boolean attributed) {}

    private Quotes() {}

    /** The stretches of lines that stand between such quotes. */
    static List<List<Line>> between(List<Line> lines, Subject subject, boolean historyFollows) {
        List<Quote> quotes = find(lines, subject);
        // Above the earlier mail, a quote is one that the author chose to show.
        boolean inEarlierMail =
                subject.answers() && !historyFollows && quotes.stream().noneMatch(Quote::attributed);
        List<List<Line>> stretches = new ArrayList<>();
        int from = 0;
        for (Quote quote : quotes) {
            inEarlierMail |= quote.attributed();
            if (quote.attributed() || (inEarlierMail && !isAuthors(lines, quote, from))) {
                stretches.add(lines.subList(from, Math.max(from, quote.heading())));
                from = quote.end();
            }
        }
        stretches.add(lines.subList(from, lines.size()));
        return stretches;
    }

    /** A bare blockquote, or what the author announces ("I get this:") and any quote that continues it. */
    private static boolean isAuthors(List<Line> lines, Quote quote, int from) {
        int above = Line.lastWithWords(lines, quote.start());
        return lines.get(quote.start()).mark() == Mark.INDENTED
                || (above >= from
                        && (lines.get(above).leadsIn() || lines.get(above).mark() == Mark.QUOTED));
    }

    private static List<Quote> find(List<Line> lines, Subject subject) {
        List<Quote> quotes = new ArrayList<>();
        int from = 0;
        int start = 0;
        while (start < lines.size()) {
            Line first = lines.get(start);
            int end = start + 1;
            // A run begins with words, which also keeps many empty ones from each searching far back.
            if (first.isQuote() && !first.isBlank()) {
                while (end < lines.size() && lines.get(end).mark() == first.mark()) {
                    end++;
                }
                int heading = heading(lines.subList(from, start), subject);
                boolean attributed = heading >= 0 || Attribution.opens(lines.subList(start, end));
                int top = heading >= 0
                        ? from + heading
                        : from + Line.lastWithWords(lines.subList(from, start), start - from) + 1;
                quotes.add(new Quote(top, start, end, attributed));
                from = end;
            }
            start = end;
        }
        return quotes;
    }

    /** Where the attribution or header block that ends these lines begins, or -1. */
    private static int heading(List<Line> above, Subject subject) {
        int last = Line.lastWithWords(above, above.size());
        int first = Attribution.endingAt(above, last);
        if (first < 0 && last >= 0 && Title.isOriginal(above.get(last))) {
            first = last;
        }
        int at = 0;
        while (first < 0 && at <= last) {
            HeaderBlock block = HeaderBlock.at(above, at);
            if (block != null && block.end() > last && History.opensHistory(above, at, block, subject)) {
                first = at;
            }
            at = block == null ? at + 1 : Math.max(at + 1, block.end());
        }
        return first < 0 ? -1 : History.withOrnaments(above, first);
    }
}
