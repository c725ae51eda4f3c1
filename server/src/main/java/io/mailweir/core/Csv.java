package io.mailweir.core;

import static java.util.stream.Collectors.joining;

import io.mailweir.api.Term;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes RFC 4180 for spreadsheets, in which every cell stays text. */
public final class Csv {
    /** The byte-order mark, which tells a spreadsheet that the file is in UTF-8. */
    public static final String START = "\uFEFF";

    /** Where a formula could begin: a cell, and after a semicolon, at which some locales split. It gets an apostrophe. */
    private static final Pattern FORMULA = Pattern.compile("(^|;)(?=[ \"]{0,20}+[=+@-])");

    private Csv() {}

    public static String row(@Nullable Object... values) {
        return Arrays.stream(values)
                .map(value ->
                        value == null ? "" : Texts.plain(value instanceof Term term ? term.id() : value.toString()))
                .map(text -> FORMULA.matcher(text).replaceAll("$1'").replace("\"", "\"\""))
                .map(text -> text.isEmpty() ? "" : '"' + text + '"')
                .collect(joining(",", "", "\r\n"));
    }
}
