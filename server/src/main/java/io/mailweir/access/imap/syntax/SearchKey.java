package io.mailweir.access.imap.syntax;

import java.io.IOException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What SEARCH asks of a mail (RFC 3501 section 6.4.4). */
public sealed interface SearchKey {
    int MAX_DEPTH = 100;
    DateTimeFormatter DATE = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("d-MMM-uuuu")
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);

    /** With no keys, it is true of every mail. */
    record All(List<SearchKey> keys) implements SearchKey {}

    /** OR. */
    record Either(SearchKey one, SearchKey other) implements SearchKey {}

    /** NOT. */
    record Not(SearchKey key) implements SearchKey {}

    /** A flag by its name in upper case, such as {@code \SEEN}. */
    record Flagged(String flag) implements SearchKey {}

    /** Sequence numbers or UIDs. */
    record Among(Request.Choice choice) implements SearchKey {}

    /** A day of receipt, or the one in Date. The sign is -1 for before it, 0 for on it and 1 for after it. */
    record Dated(boolean sent, LocalDate day, int sign) implements SearchKey {}

    /** The sign is -1 for smaller and 1 for larger. */
    record Sized(long size, int sign) implements SearchKey {}

    /** A text in one header field. */
    record InField(String name, String text) implements SearchKey {}

    /** A text in the body, or also in the header. */
    record InText(String text, boolean withHeaders) implements SearchKey {}

    static SearchKey readAll(Input in) throws IOException {
        List<SearchKey> keys = new ArrayList<>();
        do {
            keys.add(read(in, 0));
        } while (in.takes(" "));
        return new All(keys);
    }

    private static SearchKey read(Input in, int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw new Input.Malformed("A search may be nested " + MAX_DEPTH + " deep");
        }
        if (in.sees('(')) {
            return new All(in.list(() -> read(in, depth + 1)));
        }
        if (in.seesAny("*0123456789")) {
            return new Among(new Request.Choice(NumberSet.read(in), false));
        }
        String name = in.keyword();
        return switch (name) {
            case "ALL", "OLD" -> new All(List.of());
            case "NEW", "RECENT" -> new Flagged("\\RECENT");
            case "ANSWERED", "DELETED", "DRAFT", "FLAGGED", "SEEN" -> new Flagged("\\" + name);
            case "UNANSWERED", "UNDELETED", "UNDRAFT", "UNFLAGGED", "UNSEEN" ->
                new Not(new Flagged("\\" + name.substring(2)));
            case "KEYWORD" -> new Flagged(in.space().keyword());
            case "UNKEYWORD" -> new Not(new Flagged(in.space().keyword()));
            case "FROM", "TO", "CC", "BCC", "SUBJECT" ->
                new InField(name, in.space().string());
            case "HEADER" -> new InField(in.space().string(), in.space().string());
            case "BODY", "TEXT" -> new InText(in.space().string(), name.equals("TEXT"));
            case "BEFORE", "SENTBEFORE" -> new Dated(name.startsWith("SENT"), date(in), -1);
            case "ON", "SENTON" -> new Dated(name.startsWith("SENT"), date(in), 0);
            case "SINCE", "SENTSINCE" -> new Dated(name.startsWith("SENT"), date(in).minusDays(1), 1);
            case "SMALLER" -> new Sized(in.space().number(), -1);
            case "LARGER" -> new Sized(in.space().number(), 1);
            case "UID" -> new Among(new Request.Choice(NumberSet.read(in.space()), true));
            case "NOT" -> new Not(read(in.space(), depth + 1));
            case "OR" -> new Either(read(in.space(), depth + 1), read(in.space(), depth + 1));
            default -> throw new Input.Malformed("Unknown search key");
        };
    }

    private static LocalDate date(Input in) throws IOException {
        try {
            return LocalDate.parse(in.space().string(), DATE);
        } catch (DateTimeParseException _) {
            throw new Input.Malformed("Expected a date such as 5-Jan-2026");
        }
    }
}
