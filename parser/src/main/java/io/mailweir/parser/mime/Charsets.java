package io.mailweir.parser.mime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.james.mime4j.codec.DecodeMonitor;
import org.apache.james.mime4j.codec.DecoderUtil;
import org.jspecify.annotations.Nullable;

/** Turns a mail's bytes into text by the charset that the mail names. Without a usable name it is UTF-8. */
public final class Charsets {
    /** Labels that the JDK spells otherwise, or that mail programs put on a superset of the charset. */
    private static final Map<String, String> JDK_NAMES = Map.ofEntries(
            Map.entry("utf-8", "UTF-8"),
            Map.entry("us-ascii", "UTF-8"),
            Map.entry("ascii", "UTF-8"),
            Map.entry("iso-8859-1", "windows-1252"),
            Map.entry("latin1", "windows-1252"),
            Map.entry("iso-8859-6-i", "ISO-8859-6"),
            Map.entry("iso-8859-8-i", "ISO-8859-8"),
            Map.entry("cp-850", "IBM850"),
            Map.entry("cp932", "windows-31j"),
            Map.entry("shift_jis", "windows-31j"),
            Map.entry("shift-jis", "windows-31j"),
            Map.entry("iso-2022-jp", "x-windows-iso2022jp"),
            Map.entry("cp949", "x-windows-949"),
            Map.entry("euc-kr", "x-windows-949"),
            Map.entry("ks_c_5601-1987", "x-windows-949"),
            Map.entry("gb2312", "GB18030"),
            Map.entry("gbk", "GB18030"),
            Map.entry("x-gbk", "GB18030"),
            Map.entry("macintosh", "x-MacRoman"),
            Map.entry("x-mac-roman", "x-MacRoman"),
            Map.entry("x-mac-cyrillic", "x-MacCyrillic"),
            Map.entry("windows-874", "x-windows-874"));

    /** An encoded word, with the language that RFC 2231 section 5 allows, and the space up to a following one. */
    private static final Pattern WORD =
            Pattern.compile("=\\?([\\w.:-]{1,40}+)(?:\\*[\\w-]{1,20}+)?+(\\?[bBqQ]\\?[^?]*+\\?=)(?:\\s++(?==\\?))?+");

    private static final Pattern UTF_7_RUN = Pattern.compile("\\+([A-Za-z0-9+/]*+)-?+");

    private Charsets() {}

    static String decode(byte[] bytes, @Nullable String label) {
        String text = new String(bytes, named(label));
        return label != null && label.toLowerCase(Locale.ROOT).endsWith("utf-7") ? decodeUtf7(text) : text;
    }

    /** The JDK lacks UTF-7 (RFC 2152), in which Microsoft's servers write their notices. */
    private static String decodeUtf7(String ascii) {
        return UTF_7_RUN.matcher(ascii).replaceAll(run -> {
            String digits = run.group(1);
            byte[] bytes = Base64.getDecoder().decode(digits.length() % 4 == 1 ? digits + "A" : digits);
            return digits.isEmpty()
                    ? "+"
                    : Matcher.quoteReplacement(new String(bytes, 0, bytes.length & ~1, StandardCharsets.UTF_16BE));
        });
    }

    private static Charset named(@Nullable String label) {
        if (label == null || label.isBlank()) {
            return UTF_8;
        }
        String name = label.strip().toLowerCase(Locale.ROOT);
        String known = JDK_NAMES.get(name);
        return known != null ? Charset.forName(known, UTF_8) : All.BY_NAME.getOrDefault(name, UTF_8);
    }

    /** Asked for a name that it lacks, the JDK searches the class path each time. */
    private static final class All {
        static final Map<String, Charset> BY_NAME = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

        static {
            Charset.availableCharsets().forEach((name, charset) -> {
                BY_NAME.put(name, charset);
                charset.aliases().forEach(alias -> BY_NAME.put(alias, charset));
            });
        }
    }

    /** Decodes the encoded words of RFC 2047. */
    public static String decodeWords(String value) {
        if (!value.contains("=?")) {
            return value;
        }
        // Word by word, since mime4j's own search takes quadratic time.
        return withoutNul(WORD.matcher(value)
                .replaceAll(word -> Matcher.quoteReplacement(DecoderUtil.decodeEncodedWords(
                        "=?" + named(word.group(1)).name() + word.group(2), DecodeMonitor.SILENT))));
    }

    static String withoutNul(String text) {
        return text.replace("\0", "");
    }
}
