package io.mailweir.parser.mime;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a Date field (RFC 5322 sections 3.3 and 4.3), also in the orders and spellings that programs use instead.
 * mime4j's reader knows fewer of them, and turns the 45th of May into a day in June.
 */
final class Dates {
    private static final int MAX_CHARS = 100;
    private static final String MONTHS = "janfebmaraprmayjunjulaugsepoctnovdec";
    private static final String MONTH = "(?<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z.]*+";
    private static final String DAY = "(?<!\\d)(?<day>\\d\\d?+)";
    private static final String YEAR = "(?<year>\\d{4}|\\d\\d)(?!\\d)";
    private static final Pattern TIME =
            Pattern.compile("(?<![\\d+-])(\\d\\d?+):(\\d\\d?+)(?::(\\d\\d?+)(?:\\.\\d++)?+)?+ *+([ap]m\\b)?+");
    private static final Pattern OFFSET = Pattern.compile("([+-])(\\d\\d?):?+(\\d\\d)\\b");
    private static final Pattern US_ZONE = Pattern.compile("\\b([ecmp])([sd])t\\b");
    private static final List<Pattern> DAYS = List.of(
            Pattern.compile("(?<year>\\d{4})[-/](?<month>\\d\\d)[-/](?<day>\\d\\d)"),
            Pattern.compile(DAY + "[ -]++" + MONTH + "[ ,-]++" + YEAR),
            Pattern.compile(MONTH + " ++" + DAY + "[ ,]++(?:[a-z]{3,4}+ ++)?+" + YEAR));

    private Dates() {}

    /** Null when it is no date, or could be more than one. A time without a known zone is taken as UTC. */
    static @Nullable Instant parse(String field) {
        String text = field.substring(0, Math.min(field.length(), MAX_CHARS))
                .toLowerCase(Locale.ROOT)
                .replace('\t', ' ');
        Matcher time = TIME.matcher(text);
        if (!time.find()) {
            return null;
        }
        String after = text.substring(time.end());
        String withoutTime = text.substring(0, time.start()) + " " + after;
        try {
            return DAYS.stream()
                    .map(order -> order.matcher(withoutTime))
                    .filter(Matcher::find)
                    .findFirst()
                    .map(day -> day(day).atTime(time(time)).toInstant(zone(after)))
                    .orElse(null);
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static LocalDate day(Matcher day) {
        String month = day.group("month");
        int year = Integer.parseInt(day.group("year"));
        return LocalDate.of(
                year < 50 ? year + 2000 : year < 100 ? year + 1900 : year,
                month.length() == 2 ? Integer.parseInt(month) : MONTHS.indexOf(month) / 3 + 1,
                Integer.parseInt(day.group("day")));
    }

    private static LocalTime time(Matcher time) {
        int hour = Integer.parseInt(time.group(1));
        int second = time.group(3) == null ? 0 : Integer.parseInt(time.group(3));
        return LocalTime.of(
                time.group(4) == null ? hour : hour % 12 + (time.group(4).equals("pm") ? 12 : 0),
                Integer.parseInt(time.group(2)),
                second == 60 ? 59 : second);
    }

    private static ZoneOffset zone(String text) {
        Matcher offset = OFFSET.matcher(text);
        if (offset.find()) {
            int minutes = Integer.parseInt(offset.group(2)) * 60 + Integer.parseInt(offset.group(3));
            return ZoneOffset.ofTotalSeconds((offset.group(1).equals("-") ? -60 : 60) * minutes);
        }
        Matcher name = US_ZONE.matcher(text);
        return name.find()
                ? ZoneOffset.ofHours((name.group(2).equals("d") ? -4 : -5) - "ecmp".indexOf(name.group(1)))
                : ZoneOffset.UTC;
    }
}
