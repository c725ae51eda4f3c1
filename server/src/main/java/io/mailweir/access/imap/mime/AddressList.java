package io.mailweir.access.imap.mime;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits an address field as ENVELOPE needs it (RFC 3501 section 7.4.2): with groups, and with names left encoded. */
final class AddressList {
    /** A group begins with an entry that has no host, and ends with one that has nothing. */
    record Entry(
            @Nullable String name,
            @Nullable String route,
            @Nullable String mailbox,
            @Nullable String host) {}

    private static final Pattern TOKEN = Pattern.compile(
            "\"((?:[^\"\\\\]++|\\\\.)*+)\"?|\\(((?:[^()\\\\]++|\\\\.|\\([^()]*+\\))*+)\\)?|<([^<>]*+)>?|([,:;])|([^\\s\"(<,:;]++)|\\s++",
            Pattern.DOTALL);
    /** Or a quoted string, in which parentheses are text. */
    private static final Pattern COMMENT = Pattern.compile("(\"[^\"]*+\")|\\([^()]*+\\)");

    private static final Entry GROUP_END = new Entry(null, null, null, null);

    private final List<Entry> entries = new ArrayList<>();
    private final List<String> words = new ArrayList<>();
    private @Nullable String comment;
    private boolean inGroup;
    private boolean hasAngle;

    private AddressList() {}

    static List<Entry> of(String field) {
        var list = new AddressList();
        TOKEN.matcher(field).results().forEach(list::take);
        list.endMailbox();
        list.endGroup();
        return list.entries;
    }

    private void take(MatchResult token) {
        if (token.group(1) != null) {
            words.add(unescaped(token.group(1)));
        } else if (token.group(2) != null) {
            comment = unescaped(token.group(2));
        } else if (token.group(3) != null && !hasAngle) {
            add(
                    String.join(" ", words),
                    COMMENT.matcher(token.group(3)).replaceAll("$1").strip());
            hasAngle = true;
        } else if (token.group(5) != null) {
            words.add(token.group(5));
        } else if (":".equals(token.group(4)) && !inGroup) {
            entries.add(new Entry(null, null, String.join(" ", words), null));
            words.clear();
            inGroup = true;
        } else if (token.group(4) != null) {
            endMailbox();
            if (token.group(4).equals(";")) {
                endGroup();
            }
        }
    }

    private void endMailbox() {
        if (!hasAngle && !words.isEmpty()) {
            boolean isName = words.size() > 1 && words.stream().noneMatch(word -> word.contains("@"));
            add(
                    isName ? String.join(" ", words) : requireNonNullElse(comment, ""),
                    isName ? "" : String.join("", words));
        }
        words.clear();
        comment = null;
        hasAngle = false;
    }

    private void endGroup() {
        if (inGroup) {
            entries.add(GROUP_END);
        }
        inGroup = false;
    }

    /** A missing host would read as the start of a group, so a word stands in for it, the same as in Dovecot. */
    private void add(String name, String address) {
        int colon = address.startsWith("@") ? address.indexOf(':') : -1;
        int at = address.lastIndexOf('@') > colon ? address.lastIndexOf('@') : address.length();
        String local = address.substring(colon + 1, at).replaceFirst("^\"(.*)\"$", "$1");
        String host = address.substring(Math.min(at + 1, address.length()));
        entries.add(new Entry(
                name.isEmpty() ? null : name,
                colon < 0 ? null : address.substring(0, colon),
                local.isEmpty() ? "MISSING_MAILBOX" : local,
                host.isEmpty() ? "MISSING_DOMAIN" : host));
    }

    static String unescaped(String text) {
        return text.replaceAll("(?s)\\\\(.)", "$1");
    }
}
