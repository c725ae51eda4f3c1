package io.mailweir.parser;

import io.mailweir.parser.mime.Header;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells an mbox's {@code From } line (RFC 4155 section 2) from a sentence, which not every program escapes. A header
 * must follow it, and the less the line looks like the RFC's, the more that header must look like a mail's.
 */
final class Separator {
    private static final Pattern ANY = Pattern.compile("From (?! *+:)");
    private static final Pattern WITH_TIME =
            Pattern.compile("From \\S*+ (.{0,80}?\\d:\\d\\d.{0,40}?\\d{4}.{0,80}+)\\s*+");
    private static final Pattern SENDER_ALONE = Pattern.compile("From \\S*+\\s*+");
    private static final Pattern FIELD = Pattern.compile("(?:>From |[!-9;-~]++[ \\t]*+:(?!//))");
    private static final Pattern MAIL_FIELD = Pattern.compile(
            "(?i)(?:from|to|subject|date|message-id|received|return-path|delivered-to|x-[\\w-]++)[ \\t]*+:");
    private static final Pattern ZONE_BEFORE_YEAR = Pattern.compile("([+-]\\d{4}) (\\d{4})");

    private Separator() {}

    /** Whether a file that begins with this line is an mbox. {@code From :} is a field (RFC 5322 section 4.5.2). */
    static boolean opensMbox(String line) {
        return ANY.matcher(line).lookingAt();
    }

    /** Whether a line begins the next mail in an mbox that began with the line {@code first}. */
    static boolean divides(String line, String following, String first) {
        if (!opensMbox(line)) {
            return false;
        }
        if (time(line) != null) {
            return FIELD.matcher(following.stripLeading()).lookingAt();
        }
        return (isUsual(line) || !isUsual(first)) && beginsMail(following);
    }

    private static boolean isUsual(String line) {
        return WITH_TIME.matcher(line).matches() || SENDER_ALONE.matcher(line).matches();
    }

    /** Whether text begins with fields, of which one is known from mail. */
    static boolean beginsMail(String text) {
        return text.lines()
                .takeWhile(line -> line.startsWith(" ")
                        || line.startsWith("\t")
                        || FIELD.matcher(line).lookingAt())
                .anyMatch(line -> MAIL_FIELD.matcher(line).lookingAt());
    }

    static @Nullable Instant time(String line) {
        var timed = WITH_TIME.matcher(line);
        if (!timed.matches()) {
            return null;
        }
        String date = ZONE_BEFORE_YEAR.matcher(timed.group(1)).replaceFirst("$2 $1");
        return new Header(List.of(new Header.Field("date", date))).date();
    }
}
