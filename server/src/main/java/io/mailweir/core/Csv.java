package io.mailweir.core;

import io.mailweir.api.Term;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** Writes RFC 4180 for spreadsheets, in which every cell stays text. */
public final class Csv {
    /** The byte-order mark, which tells a spreadsheet that the file is in UTF-8. */
    public static final String START = "\uFEFF";

    /** Where a formula could begin: a cell, and after a semicolon, at which some locales split. It gets an apostrophe. */
    private static final Pattern FORMULA = Pattern.compile("(^|;)(?=[ \"]{0,20}+[=+@-])");

    private static final CSVFormat FORMAT =
            CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL_NON_NULL).get();

    private Csv() {}

    public static String row(@Nullable Object... values) {
        return FORMAT.format(Arrays.stream(values).map(Csv::cell).toArray()) + FORMAT.getRecordSeparator();
    }

    private static @Nullable String cell(@Nullable Object value) {
        String text = value instanceof Term term ? term.id() : Objects.toString(value, "");
        return text.isEmpty() ? null : FORMULA.matcher(Texts.plain(text)).replaceAll("$1'");
    }
}
