package io.mailweir.process.lists;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the dates of one column. A time without a zone is in UTC.
 *
 * @param dayFirst whether 05/01/2026 is in January, or null if the column does not show that
 */
record Dates(@Nullable Boolean dayFirst) {
    private static final int MAX_CHARS = 60;
    private static final Pattern SLASHED = Pattern.compile("(\\d\\d?)[/-](\\d\\d?)[/-](\\d{4}|\\d\\d)(?!\\d)(.*)");
    private static final Pattern WEEKDAY = Pattern.compile("(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ");

    private static final List<DateTimeFormatter> FORMATS = Stream.of(
                    "uuuu-M-d",
                    "uuuu/M/d",
                    "uuuu.M.d",
                    "d.M.uuuu",
                    "d.M.uu",
                    "d MMM uuuu",
                    "d MMMM uuuu",
                    "d MMM uu",
                    "d-MMM-uuuu",
                    "d-MMM-uu",
                    "MMM d[,] uuuu",
                    "MMMM d[,] uuuu")
            .map(Dates::withAnyTime)
            .toList();

    /** A column shows its order by a number above 12. One that shows both orders shows none. */
    static Dates of(Stream<String> column) {
        Set<Boolean> orders = column.map(cell -> SLASHED.matcher(Cells.text(cell)))
                .filter(Matcher::matches)
                .flatMap(date -> Stream.ofNullable(orderOf(date)))
                .collect(Collectors.toSet());
        return new Dates(orders.size() == 1 ? orders.iterator().next() : null);
    }

    private static @Nullable Boolean orderOf(Matcher date) {
        boolean firstIsDay = Integer.parseInt(date.group(1)) > 12;
        return firstIsDay == Integer.parseInt(date.group(2)) > 12 ? null : firstIsDay;
    }

    /** Empty for a text that is no date, or could be two. */
    Optional<Instant> read(String cell) {
        String text =
                WEEKDAY.matcher(Cells.text(cell).replaceAll("\\p{Z}", " ")).replaceFirst("");
        if (text.length() > MAX_CHARS) {
            return Optional.empty();
        }
        if (text.matches("\\d{10}|\\d{13}")) {
            return Optional.of(Instant.ofEpochMilli(Long.parseLong(text) * (text.length() == 10 ? 1_000 : 1)));
        }
        Matcher slashed = SLASHED.matcher(text);
        if (!slashed.matches()) {
            return parse(text);
        }
        Optional<Instant> dayThenMonth = parse(slashed.replaceFirst("$1.$2.$3$4"));
        Optional<Instant> monthThenDay = parse(slashed.replaceFirst("$2.$1.$3$4"));
        List<Instant> readings = Stream.concat(dayThenMonth.stream(), monthThenDay.stream())
                .distinct()
                .toList();
        return readings.size() < 2
                ? readings.stream().findFirst()
                : dayFirst == null ? Optional.empty() : dayFirst ? dayThenMonth : monthThenDay;
    }

    private static Optional<Instant> parse(String text) {
        for (DateTimeFormatter format : FORMATS) {
            try {
                TemporalAccessor read = format.parse(text);
                LocalTime time = requireNonNullElse(read.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
                ZoneId zone = requireNonNullElse(read.query(TemporalQueries.zone()), ZoneOffset.UTC);
                return Optional.of(
                        LocalDate.from(read).atTime(time).atZone(zone).toInstant());
            } catch (DateTimeParseException _) {
                // The next format may fit.
            }
        }
        return Optional.empty();
    }

    private static DateTimeFormatter withAnyTime(String date) {
        return new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(date + "[,][ ]['T'][h:mm[:ss] a]")
                .optionalStart()
                .appendPattern("H:mm[:ss]")
                .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
                .optionalEnd()
                .appendPattern("[ ][XXX][XX][X][VV]")
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }
}
