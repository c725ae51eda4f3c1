package io.mailweir.parser.reply;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Knows the line that says who wrote a quote: "On 4 May 2026 at 10:00, Ann wrote:". */
final class Attribution {
    private static final int MAX_LINES = 3;
    private static final int MAX_NAME_WORDS = 4;
    private static final int MAX_SMALL_WORDS = 2;
    private static final int MAX_SMALL_WORDS_WITH_TIME = 10;

    /** A line that is shorter was not broken for its length, unless what follows it is a long address. */
    private static final int MIN_WRAPPED_LENGTH = 40;

    private static final Pattern DATE =
            Pattern.compile("(?<!\\d)(?:(?:19|20)\\d\\d(?!\\d)|\\d\\d?[./-]\\d\\d?[./-]\\d\\d)");
    private static final Pattern TIME =
            Pattern.compile("(?<![\\d.])\\d\\d?[:.h]\\d\\d(?![.]?\\d)|\\d\\.\\d\\d\\.\\d\\d ");
    private static final Pattern ADDRESS = Pattern.compile("(?<![\\w.+-])[\\w.+-]++@[\\w.-]++");
    private static final Pattern SENTENCE_END = Pattern.compile("(?:[!?。]|\\p{L}{4}\\.)$");
    private static final Set<String> WROTE = Vocabulary.phrases(Cue.WROTE);

    /** The literal pieces between the gaps of each form. Folding has turned "…" into three dots. */
    private static final List<List<String>> FORMS = Vocabulary.phrases(Cue.ATTRIBUTION).stream()
            .map(form -> List.of(form.split("\\.\\.\\.", -1)))
            .toList();

    private Attribution() {}

    /** Where the attribution that ends at line {@code last} begins, or -1 if there is none. */
    static int endingAt(List<Line> lines, int last) {
        if (last < 0 || !lines.get(last).leadsIn() || lines.get(last).words().length() > Line.MAX_WORDS_LENGTH) {
            return -1;
        }
        // The fewest lines that will do, so that the author's last line is not taken for the first of them.
        int earliest = last;
        while (last - earliest + 1 < MAX_LINES && earliest > 0 && runsOn(lines.get(earliest - 1), lines.get(last))) {
            earliest--;
        }
        for (int first = last; first >= earliest; first--) {
            String words = join(lines, first, last);
            if (hasForm(words)
                    && isDated(words)
                    && (first == last || opensWrapped(lines.get(first)))
                    && !isProse(lines.subList(first, last + 1), words)) {
                return first;
            }
        }
        for (int first = last; first >= earliest; first--) {
            // Gmail has no verb in some languages, and a language that the table lacks has none that we know.
            String words = join(lines, first, last);
            if (isComplete(words)
                    && words.contains("<")
                    && (first == last
                            ? words.endsWith(">:")
                            : hasStamp(lines.get(first).words()))) {
                return first;
            }
        }
        Line line = lines.get(last);
        return (line.mark() == Line.Mark.ATTRIBUTION && hasStamp(line.words())) || isNameAndVerb(line) ? last : -1;
    }

    /** Whether a quote opens with its own attribution, as Apple Mail's and Yahoo's do. */
    static boolean opens(List<Line> quote) {
        int first = Line.nextWithWords(quote, 0);
        for (int last = first; last < Math.min(quote.size(), first + MAX_LINES); last++) {
            if (endingAt(quote, last) == first) {
                return true;
            }
        }
        return false;
    }

    /** Whether the lines hold date, time and address in a known form, which no one types by hand. */
    static boolean isUnmistakable(List<Line> lines, int first, int last) {
        String words = join(lines, first, last);
        return isComplete(words) && hasForm(words);
    }

    /** A sentence can fit a form too. The less it has of date, time and address, the fewer small words it may have. */
    private static boolean isProse(List<Line> lines, String words) {
        long smallWords = lines.stream()
                .flatMap(line -> Stream.of(line.text().split("\\h++", -1)))
                .filter(word -> !word.isEmpty() && Character.isLowerCase(word.codePointAt(0)) && !word.contains("@"))
                .count();
        return !isComplete(words) && smallWords > (hasStamp(words) ? MAX_SMALL_WORDS_WITH_TIME : MAX_SMALL_WORDS);
    }

    private static boolean runsOn(Line line, Line last) {
        return !line.isBlank()
                && line.mark() == last.mark()
                && !SENTENCE_END.matcher(line.words()).find();
    }

    private static boolean opensWrapped(Line line) {
        String words = line.words();
        return hasStamp(words) || words.contains("<") || (words.length() >= MIN_WRAPPED_LENGTH && isDated(words));
    }

    private static boolean hasForm(String words) {
        return words.length() <= Line.MAX_WORDS_LENGTH && FORMS.stream().anyMatch(form -> fits(form, words));
    }

    /** Taking each piece at its first place never needs to be undone, which a regular expression would try. */
    private static boolean fits(List<String> pieces, String words) {
        if (!words.startsWith(pieces.getFirst()) || !words.endsWith(pieces.getLast())) {
            return false;
        }
        int at = pieces.getFirst().length();
        for (String piece : pieces.subList(1, pieces.size() - 1)) {
            int found = words.indexOf(piece, at);
            if (found < 0) {
                return false;
            }
            at = found + piece.length();
        }
        return at <= words.length() - pieces.getLast().length();
    }

    /** "Ann Lee wrote:", but not "Then the manager wrote:". */
    private static boolean isNameAndVerb(Line line) {
        if (line.text().length() > Line.MAX_WORDS_LENGTH) {
            return false;
        }
        return WROTE.stream().filter(line.words()::endsWith).anyMatch(verb -> {
            List<String> name = Stream.of(line.text().split("[\\h>]++", -1))
                    .filter(word -> word.codePoints().anyMatch(Character::isLetter) && !word.contains("@"))
                    .filter(word -> !verb.contains(Vocabulary.fold(word)))
                    .toList();
            return name.size() <= MAX_NAME_WORDS
                    && name.stream().noneMatch(word -> Character.isLowerCase(word.codePointAt(0)));
        });
    }

    private static boolean isDated(String words) {
        String rest = ADDRESS.matcher(words).replaceAll("");
        return DATE.matcher(rest).find() || TIME.matcher(rest).find();
    }

    /** Whether it has both a date and a time. */
    private static boolean hasStamp(String words) {
        return DATE.matcher(words).find() && TIME.matcher(words).find();
    }

    private static boolean isComplete(String words) {
        return words.length() <= Line.MAX_WORDS_LENGTH
                && words.contains("@")
                && hasStamp(words)
                && ADDRESS.matcher(words).find();
    }

    private static String join(List<Line> lines, int first, int last) {
        return lines.subList(first, last + 1).stream()
                .map(Line::words)
                .collect(joining(" "))
                .replace(" :", ":");
    }
}
