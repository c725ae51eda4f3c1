package io.mailweir.parser.reply;

import io.mailweir.parser.reply.Line.Mark;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Takes the signature and the program's tagline off the end of a stretch of the author's lines. */
final class Signature {
    /** More than this is likely to be a message that was typed below the separator. */
    private static final int MAX_LINES = 12;

    private static final int MAX_LINES_AFTER_BARE_DASHES = 6;
    private static final int MAX_TAGLINE_LENGTH = 200;
    private static final Pattern POSTSCRIPT = Pattern.compile("p\\.? ?(?:p\\.? ?)?s\\b|追伸");
    private static final Pattern CONTACT = Pattern.compile("\\w@\\w|www\\.|https?://|\\+\\d[\\d ()-]{7}");
    private static final Pattern SENTENCE = Pattern.compile("\\S \\S++ \\S++ \\S*\\p{L}{3}[.?!]$");
    private static final Pattern LINK = Pattern.compile("[<(\\[] ?+https?://[^>)\\] ]*+ ?+[>)\\]]");

    /** Other scripts go letter by letter, since they join a device's name without a space. */
    private static final Pattern WORD = Pattern.compile("[a-z0-9]++|\\p{L}");

    private static final Set<String> DEVICES = Vocabulary.phrases(Cue.DEVICE);
    private static final Set<String> TAGLINES =
            Vocabulary.phrases(Cue.TAGLINE).stream().map(Signature::shape).collect(Collectors.toUnmodifiableSet());

    private Signature() {}

    /**
     * The stretch without them.
     *
     * @param wordsAbove whether an earlier stretch has words of the author's
     */
    static List<Line> removeFrom(List<Line> stretch, boolean wordsAbove) {
        List<Line> lines = withoutTagline(stretch);
        int start = start(lines);
        if (start < 0) {
            return lines;
        }
        boolean separated = isSeparator(lines.get(start));
        int end = start + 1;
        while (end < lines.size() && continues(lines.get(end), lines.get(end - 1))) {
            end++;
        }
        List<Line> signature = lines.subList(separated ? start + 1 : start, end).stream()
                .filter(line -> !line.isBlank())
                .toList();
        // People type whole messages into the signature's place.
        boolean isAllThereIs =
                !wordsAbove && Line.lastWithWords(lines, start) < 0 && Line.nextWithWords(lines, end) == lines.size();
        if (signature.size() > MAX_LINES
                || (isAllThereIs && (!separated || signature.stream().anyMatch(Signature::isSentence)))
                || (isBareDashes(lines.get(start)) && !looksLikeOne(signature))) {
            return lines;
        }
        List<Line> kept = new ArrayList<>(withoutTagline(lines.subList(0, start)));
        kept.add(Line.BLANK);
        kept.addAll(lines.subList(end, lines.size()));
        return kept;
    }

    /** The last separator or marked signature, or -1. Earlier separators divide the author's text. */
    private static int start(List<Line> lines) {
        int at = lines.size() - 1;
        while (at >= 0
                && !isSeparator(lines.get(at))
                && !(lines.get(at).mark() == Mark.SIGNATURE && !lines.get(at).isBlank())) {
            at--;
        }
        if (at < 0 || lines.get(at).mark() != Mark.SIGNATURE) {
            return at;
        }
        for (int above = Line.lastWithWords(lines, at);
                above >= 0 && (lines.get(above).mark() == Mark.SIGNATURE || isSeparator(lines.get(above)));
                above = Line.lastWithWords(lines, at)) {
            at = above;
        }
        return at;
    }

    private static boolean continues(Line line, Line previous) {
        boolean leavesElement =
                previous.mark() == Mark.SIGNATURE && line.mark() != Mark.SIGNATURE && !isSeparator(previous);
        return !leavesElement
                && !line.isQuote()
                && !POSTSCRIPT.matcher(line.words()).lookingAt();
    }

    private static boolean isSeparator(Line line) {
        return !line.isQuote() && line.words().equals("--") && line.text().startsWith("--");
    }

    /** RFC 3676 section 4.3 asks for a space after the dashes. Some programs trim it, but people type dashes too. */
    private static boolean isBareDashes(Line line) {
        return line.text().equals("--") && line.mark() != Mark.SIGNATURE;
    }

    private static boolean looksLikeOne(List<Line> lines) {
        return lines.stream().allMatch(line -> line.mark() == Mark.SIGNATURE)
                || (lines.size() <= MAX_LINES_AFTER_BARE_DASHES
                        && lines.stream().noneMatch(Signature::isSentence)
                        && !Character.isLowerCase(lines.getFirst().text().charAt(0))
                        && lines.stream()
                                .anyMatch(line -> CONTACT.matcher(line.words()).find()));
    }

    private static boolean isSentence(Line line) {
        return SENTENCE.matcher(line.words()).find();
    }

    private static List<Line> withoutTagline(List<Line> lines) {
        int last = Line.lastWithWords(lines, lines.size());
        if (last < 0 || lines.get(last).isQuote()) {
            return lines;
        }
        String words = lines.get(last).words();
        return words.length() <= MAX_TAGLINE_LENGTH && !words.endsWith("?") && TAGLINES.contains(shape(words))
                ? lines.subList(0, last)
                : lines;
    }

    /** The letters of a line, with a star for each run of device names and their model numbers. */
    private static String shape(String words) {
        var shape = new StringBuilder();
        boolean inDevice = false;
        for (Matcher next = WORD.matcher(LINK.matcher(words).replaceAll(" ")); next.find(); ) {
            String word = next.group();
            boolean isDevice =
                    DEVICES.contains(word) || (inDevice && word.chars().anyMatch(Character::isDigit));
            shape.append(!isDevice ? word : inDevice ? "" : "*");
            inDevice = isDevice;
        }
        return shape.toString();
    }
}
