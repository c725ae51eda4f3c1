package io.mailweir.parser.notice;

import io.mailweir.parser.mime.Header;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Lines of the form {@code Name: value} that stand together in a text: a quoted header, or a part of a report. The
 * whole block may be indented or quoted with {@code >}.
 *
 * @param end the index of the line after it
 */
record FieldBlock(Header header, int end) {
    private static final int MAX_NAME_CHARS = 76;

    /** The block that begins at a line. It is empty when that line is no field. */
    static FieldBlock at(List<String> lines, int start) {
        List<Header.Field> fields = new ArrayList<>();
        int margin = margin(lines.get(start));
        int at = start;
        for (Header.Field field; at < lines.size() && (field = field(lines.get(at))) != null; ) {
            var value = new StringBuilder(field.value());
            boolean isReply = field.name().equals("diagnostic-code");
            for (at++; at < lines.size() && continues(lines.get(at), margin, isReply); at++) {
                value.append(' ').append(lines.get(at).substring(margin).strip());
            }
            fields.add(new Header.Field(field.name(), value.toString().strip()));
        }
        return new FieldBlock(new Header(fields), at);
    }

    /** Every field in a text, whatever stands between them. */
    static Header all(String text) {
        List<String> lines = text.lines().toList();
        List<Header.Field> fields = new ArrayList<>();
        for (int at = 0; at < lines.size(); ) {
            FieldBlock block = at(lines, at);
            fields.addAll(block.header.fields());
            at = Math.max(block.end, at + 1);
        }
        return new Header(fields);
    }

    static Header.@Nullable Field field(String line) {
        int start = margin(line);
        int end = start;
        while (end < line.length() && end - start < MAX_NAME_CHARS && isNameChar(line.charAt(end))) {
            end++;
        }
        int colon = end < line.length() && line.charAt(end) == ' ' ? end + 1 : end;
        if (end == start
                || !Character.isLetter(line.charAt(start))
                || !line.startsWith(":", colon)
                || line.startsWith("//", colon + 1)) {
            return null;
        }
        return new Header.Field(
                line.substring(start, end).toLowerCase(Locale.ROOT),
                line.substring(colon + 1).strip());
    }

    /** Some systems do not indent the further lines of a server's reply. */
    private static boolean continues(String line, int margin, boolean isReply) {
        int own = margin(line);
        return own < line.length()
                && (own > margin || (isReply && own == margin && Character.isDigit(line.charAt(own))));
    }

    private static int margin(String line) {
        int at = 0;
        while (at < line.length() && " \t>|".indexOf(line.charAt(at)) >= 0) {
            at++;
        }
        return at;
    }

    private static boolean isNameChar(char c) {
        return c == '-' || c == '_' || (c < 0x80 && Character.isLetterOrDigit(c));
    }
}
