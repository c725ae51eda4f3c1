package io.mailweir.parser.notice;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds SMTP reply codes and enhanced status codes in a text, and tells them from IP addresses, sizes and dates. */
final class Codes {
    private static final Pattern STATUS = Pattern.compile("(?<![\\w.])[245]\\.[0-7]\\.\\d{1,3}+(?!\\.?\\w)");
    private static final Pattern REPLY =
            Pattern.compile("(?<![^\\s:;(\\[<'\"#])(?:4[2357]\\d|5[0-7]\\d)(?=$|[\\s:,;'\")\\]-])");

    private static final Pattern ACCEPTED_STEP = Pattern.compile("(?:<<<|<--|->>|Out:) {1,4}+(?:2[25]\\d|354)[ -]");

    private Codes() {}

    /** Whether a line of an SMTP transcript shows the server agreeing. */
    static boolean isAcceptedStep(String line) {
        return ACCEPTED_STEP.matcher(line).find();
    }

    static @Nullable String status(String text) {
        String best = null;
        for (Matcher found = STATUS.matcher(text); found.find(); ) {
            best = moreExact(best, found.group());
        }
        return best;
    }

    static @Nullable Integer reply(String text) {
        Matcher found = REPLY.matcher(text);
        return found.find() ? Integer.valueOf(found.group()) : null;
    }

    /** What follows the first reply code, or nothing. */
    static String afterReply(String text) {
        Matcher found = REPLY.matcher(text);
        return found.find() ? text.substring(found.end()) : "";
    }

    /** The first, unless it ends in the 0 that stands for "other" and the second says more. */
    static @Nullable String moreExact(@Nullable String first, @Nullable String second) {
        return vagueness(second) < vagueness(first) ? second : first;
    }

    private static int vagueness(@Nullable String status) {
        return status == null ? 3 : status.endsWith(".0.0") ? 2 : status.endsWith(".0") ? 1 : 0;
    }
}
