package io.mailweir.parser.reply;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lines such as From, Sent, To and Subject, which Outlook writes above an earlier mail and people paste from logs.
 *
 * @param end the place of the line after the last field
 */
record HeaderBlock(Map<Cue, String> fields, int end) {
    private static final int MAX_LABEL_LENGTH = 30;
    private static final int MAX_LINES_OF_FIELD = 20;

    /** Programs that write for people do not give the zone as a number. */
    private static final Pattern RAW_DATE = Pattern.compile(" [+-]\\d{4}|\\d{4}-\\d\\d-\\d\\d[t ]\\d\\d:\\d\\d:\\d\\d");

    private static final Map<String, Cue> LABELS = labels();

    static @Nullable HeaderBlock at(List<Line> lines, int start) {
        if (label(lines.get(start).words()) == null) {
            return null;
        }
        Map<Cue, String> fields = new EnumMap<>(Cue.class);
        int end = start;
        for (int at = start;
                at < lines.size()
                        && at - end < MAX_LINES_OF_FIELD
                        && !lines.get(at).isQuote();
                at++) {
            String words = lines.get(at).words();
            Cue label = label(words);
            boolean afterGap = at > start && lines.get(at - 1).isBlank();
            // A gap ends the block, unless each field is a paragraph. A second From begins another.
            if ((afterGap && (label == null || fields.containsKey(label)))
                    || (label == Cue.FROM && fields.containsKey(label))) {
                break;
            }
            if (label != null) {
                fields.putIfAbsent(
                        label,
                        words.substring(words.indexOf(':') + 1).replace("*", "").strip());
                end = at + 1;
            }
        }
        return new HeaderBlock(fields, end);
    }

    static @Nullable Cue label(String words) {
        int colon = words.indexOf(':');
        return colon < 0 || colon > MAX_LABEL_LENGTH ? null : LABELS.get(bare(words.substring(0, colon)));
    }

    /**
     * Whether a mail program wrote it for the mail that is being answered.
     *
     * @param titled whether it stands under "Original Message"
     * @param ruled whether it stands under a rule
     */
    boolean opensHistory(Subject subject, boolean titled, boolean ruled) {
        String date = fields.getOrDefault(Cue.SENT, fields.get(Cue.DATE));
        String topic = fields.get(Cue.SUBJECT);
        if (!fields.containsKey(Cue.FROM) || fields.containsKey(Cue.RAW_FIELD)) {
            return false;
        }
        boolean isReply = subject.purpose() == Subject.Purpose.REPLY;
        boolean sameTopic = topic != null && subject.continues(topic);
        if (titled) {
            return isReply || sameTopic;
        }
        if (date == null || topic == null) {
            return false;
        }
        boolean sent = fields.containsKey(Cue.SENT);
        if (RAW_DATE.matcher(date).find()) {
            return sent && sameTopic;
        }
        return sameTopic || (isReply && (ruled || sent));
    }

    /** Gmail writes bold as stars, and Chinese and Korean programs space labels as they like. */
    private static String bare(String label) {
        return label.replace("*", "").replace(" ", "");
    }

    private static Map<String, Cue> labels() {
        Map<String, Cue> labels = new HashMap<>();
        for (Cue cue : List.of(Cue.FROM, Cue.SENT, Cue.DATE, Cue.TO, Cue.SUBJECT, Cue.FIELD, Cue.RAW_FIELD)) {
            Vocabulary.phrases(cue).forEach(phrase -> labels.put(bare(phrase), cue));
        }
        return Map.copyOf(labels);
    }
}
