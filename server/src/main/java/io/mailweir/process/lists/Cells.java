package io.mailweir.process.lists;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.process.Address;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What people and other tools put into a cell. */
final class Cells {
    private static final String NEVER = "\\s\\p{Z}\\p{C}\\uFFFD@<>()\\[\\],;:\"\\\\|";

    /** Stricter than the service is with mail, so that a cell with two addresses or a stray sign is reported. */
    private static final Pattern ADDRESS = Pattern.compile(
            "(?:[^%1$s]++|\"[^\"\\p{C}\\uFFFD]++\")@[^%1$s.]++(?:\\.[^%1$s.]++)++\\.?".formatted(NEVER));

    private static final Pattern NAMED = Pattern.compile("[^<>@;\\t|]*+<([^<>]++)>");
    private static final Pattern PADDING =
            Pattern.compile("^[\\s\\p{Z}\\p{Cf}]++|(?<![\\s\\p{Z}\\p{Cf}])[\\s\\p{Z}\\p{Cf}]++$");

    /** The apostrophe that keeps a spreadsheet from seeing a formula. */
    private static final Pattern GUARD = Pattern.compile("^'(?=[=+@-])");

    private static final Pattern WRAPPED = Pattern.compile("(?i)'(.*)'|mailto:([^?]*+).*");

    private static final int MAX_ADDRESS_CELL_CHARS = 600;

    private Cells() {}

    static String text(String cell) {
        return GUARD.matcher(PADDING.matcher(cell).replaceAll("")).replaceFirst("");
    }

    /** The one address of a cell, which may also have a name beside it, or be a link. */
    static Optional<Address> address(String cell) {
        if (cell.length() > MAX_ADDRESS_CELL_CHARS || cell.indexOf('@') < 0) {
            return Optional.empty();
        }
        String text = text(cell);
        Matcher named = NAMED.matcher(text);
        String bare = named.matches() ? named.group(1).strip() : text;
        Matcher wrapped = WRAPPED.matcher(bare);
        return Optional.of(wrapped.matches() ? requireNonNullElse(wrapped.group(1), wrapped.group(2)) : bare)
                .filter(ADDRESS.asMatchPredicate())
                .map(Address::of)
                .filter(address -> address.isValid() && address.domain().matches("[\\w.-]+"));
    }

    /** A heading or a keyword, however it is spelled. */
    static String word(String cell) {
        return Normalizer.normalize(cell, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\d]", "");
    }
}
