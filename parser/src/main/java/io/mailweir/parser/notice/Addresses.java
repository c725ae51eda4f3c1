package io.mailweir.parser.notice;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds mail addresses in text, by looking to both sides of each @. */
final class Addresses {
    /** An address, and where it stands. */
    record Found(String address, int start, int end) {
        String key() {
            return Addresses.key(address);
        }
    }

    private static final int MAX_LOCAL_CHARS = 128;
    private static final int MAX_DOMAIN_CHARS = 255;

    private static final String QUOTED = "\"(?:[^\"\\\\\\r\\n]|\\\\.)*+\"";
    private static final Pattern QUOTED_LOCAL_PART = Pattern.compile(QUOTED + "@");
    private static final Pattern WHOLE =
            Pattern.compile("<?+((?:" + QUOTED + "|[^\\s\"<>@:;,()]++)@[^\\s\"<>@:;,()]+?)\\.?>?");

    private Addresses() {}

    static String key(String address) {
        return address.toLowerCase(Locale.ROOT);
    }

    static List<Found> in(String text) {
        List<Found> found = new ArrayList<>();
        int floor = 0;
        for (int at = text.indexOf('@'); at >= 0; at = text.indexOf('@', at + 1)) {
            if (isWithinQuotedLocalPart(text, at, floor)) {
                continue;
            }
            int start = localStart(text, at, floor);
            int end = domainEnd(text, at);
            if (start < at && end > at + 1) {
                found.add(new Found(text.substring(start, end), start, end));
            }
            floor = at + 1;
        }
        return found;
    }

    /** The addresses in a field. A source route's hosts are not among them, since they have no local part. */
    static List<String> of(@Nullable String field) {
        return field == null
                ? List.of()
                : in(field).stream().map(Found::address).toList();
    }

    /** The address in a field that holds one. Where a name stands before it, that may look like another. */
    static @Nullable String only(@Nullable String field) {
        List<String> all = of(field);
        return all.isEmpty() ? null : requireNonNull(field).contains("<") ? all.getLast() : all.getFirst();
    }

    /** The whole of a text that is one address and nothing else, whatever signs it has, or else null. */
    static @Nullable String whole(String text) {
        Matcher address = WHOLE.matcher(text.strip());
        return address.matches() ? address.group(1) : null;
    }

    /** As the first @ of {@code "ann@people.example x"@far.example} is. */
    private static boolean isWithinQuotedLocalPart(String text, int at, int floor) {
        int open = openingQuote(text, at, Math.max(floor, at - MAX_LOCAL_CHARS));
        return open >= 0
                && QUOTED_LOCAL_PART
                        .matcher(text)
                        .region(open, Math.min(text.length(), open + MAX_LOCAL_CHARS))
                        .lookingAt()
                && !text.startsWith("\"@", at - 1);
    }

    /** Where the last quotation mark before a place stands that no backslash escapes, or -1. */
    private static int openingQuote(String text, int before, int limit) {
        int quote = before - 1;
        while (quote >= limit && (text.charAt(quote) != '"' || text.startsWith("\\", quote - 1))) {
            quote--;
        }
        return quote < limit ? -1 : quote;
    }

    private static int localStart(String text, int at, int floor) {
        int limit = Math.max(floor, at - MAX_LOCAL_CHARS);
        if (at > limit && text.charAt(at - 1) == '"') {
            int quote = openingQuote(text, at - 1, limit);
            return quote < 0 ? at : quote;
        }
        int end = domainEnd(text, at);
        boolean delimited = end == text.length() || text.charAt(end) == '>';
        int start = at;
        while (start > limit && isLocalChar(text.charAt(start - 1), delimited)) {
            start--;
        }
        if (text.startsWith("SMTP=", start)) {
            return start + "SMTP=".length(); // Exchange's name for this type of address
        }
        // Punctuation in front is the sentence's, except inside brackets.
        boolean whole = start == 0 ? end == text.length() : text.charAt(start - 1) == '<';
        while (!whole && start < at && "'.-=*/`|?".indexOf(text.charAt(start)) >= 0) {
            start++;
        }
        return start;
    }

    static int domainEnd(String text, int at) {
        int limit = Math.min(text.length(), at + 1 + MAX_DOMAIN_CHARS);
        int end = at + 1;
        while (end < limit && isDomainChar(text, end) && !text.startsWith("..", end)) {
            end++;
        }
        while (end > at + 1 && ".-_".indexOf(text.charAt(end - 1)) >= 0) {
            end--;
        }
        return end;
    }

    /** Scripts without spaces run right up to an address, so their letters count only where it is plainly delimited. */
    private static boolean isLocalChar(char c, boolean delimited) {
        return c < 0x80
                ? Character.isLetterOrDigit(c) || "._-+=%'&#$!*/^~{}|`".indexOf(c) >= 0 || (delimited && c == '?')
                : Character.isLetterOrDigit(c) && (delimited || c < 0x0e00);
    }

    /** Likewise in a domain, where such a letter must not directly follow a Latin one. */
    private static boolean isDomainChar(String text, int at) {
        char c = text.charAt(at);
        char before = text.charAt(at - 1);
        return c == '.'
                || c == '-'
                || c == '_'
                || (Character.isLetterOrDigit(c) && (c < 0x0e00 || before >= 0x0e00 || before == '.' || before == '@'));
    }
}
