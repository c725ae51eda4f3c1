package io.mailweir.app.config;

import io.mailweir.core.Url;
import io.mailweir.process.Address;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The spellings of values. Each reader throws an IllegalArgumentException that shows a valid one. */
public final class Values {
    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,10}) ?([a-zA-Z]*+)");
    private static final Pattern NAME = Pattern.compile("[\\w.-]{1,64}");
    private static final Map<String, Long> MILLISECONDS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final Map<String, Long> BYTES =
            Map.of("", 1L, "b", 1L, "kb", 1L << 10, "mb", 1L << 20, "gb", 1L << 30);
    private static final Duration MAX_DURATION = Duration.ofDays(36_500);
    private static final long MAX_SIZE = 1L << 30;

    private Values() {}

    public static Duration duration(String text) {
        return Duration.ofMillis(
                text.equals("0")
                        ? 0
                        : quantity(
                                text,
                                MILLISECONDS,
                                0,
                                MAX_DURATION.toMillis(),
                                "a duration such as 500ms, 30s, 24h or 7d"));
    }

    static Duration positiveDuration(String text) {
        Duration duration = duration(text);
        if (duration.isZero()) {
            throw new IllegalArgumentException("it must be longer than 0");
        }
        return duration;
    }

    static Optional<Duration> durationOrForever(String text) {
        if (text.equalsIgnoreCase("forever")) {
            return Optional.empty();
        }
        // Other programs take 0 for no limit, so it must not remove everything here.
        return Optional.of(Duration.ofMillis(
                quantity(text, MILLISECONDS, 1, MAX_DURATION.toMillis(), "a duration such as 30d, or forever")));
    }

    static boolean flag(String text) {
        if (!text.matches("(?i)true|false")) {
            throw new IllegalArgumentException("\"" + text + "\" is not true or false");
        }
        return Boolean.parseBoolean(text);
    }

    static Address addressPattern(String text) {
        Address pattern = Address.of(text);
        if (!pattern.isValid() && !text.equals("*")) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not an address such as help@app.example or *@app.example");
        }
        return pattern;
    }

    static Url httpUrl(String text) {
        return requireHost(Url.parse(text, "http", "https"));
    }

    static Url requireHost(Url url) {
        if (url.uri().getHost() == null) {
            throw new IllegalArgumentException("the URL has no valid host name; an underscore is not allowed in one");
        }
        return url;
    }

    static long size(String text) {
        return quantity(text, BYTES, 1, MAX_SIZE, "a size such as 500kB or 50MB, up to 1GB");
    }

    static Function<String, Integer> number(int min, int max) {
        return text -> (int) quantity(text, Map.of("", 1L), min, max, "a number from " + min + " to " + max);
    }

    static String name(String text) {
        if (!NAME.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not a name of up to 64 letters, digits, dots, hyphens and underscores");
        }
        return text;
    }

    private static long quantity(String text, Map<String, Long> units, long min, long max, String expected) {
        Matcher parts = QUANTITY.matcher(text);
        Long unit = parts.matches() ? units.get(parts.group(2).toLowerCase(Locale.ROOT)) : null;
        long count = unit == null ? -1 : Long.parseLong(parts.group(1));
        if (unit == null || count > max / unit || count * unit < min) {
            throw new IllegalArgumentException("\"" + text + "\" is not " + expected);
        }
        return count * unit;
    }
}
