package io.mailweir.process.lists;

import static java.util.stream.Collectors.joining;

import io.mailweir.core.BadInput;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a list has what, as its first rows show.
 *
 * @param firstRow the index of the row after the title and the header
 * @param reasons the columns that may say that it was a complaint
 * @param notes those whose text is kept
 */
record Columns(int firstRow, int address, List<Integer> reasons, List<Integer> notes) {
    /** Best first: a list that has an email column means something else by address. */
    private static final List<Pattern> ADDRESS_HEADINGS = Stream.of(
                    "e?mail(?:add?resse?s?)?|emails", "recipients?(?:email|address)?", "addresse?s?")
            .map(Pattern::compile)
            .toList();

    private static final Pattern REASON_HEADING = Pattern.compile(".*reason|(?!bounce).*type|status|event|category");
    private static final Pattern NOTE_HEADING =
            Pattern.compile("(?:suppression|disabled)?reason|notes?|comments?|error|description|diagnostic");

    /** @param chosen the heading or number of the addresses' column, where the user has named it */
    static Columns of(List<List<String>> rows, @Nullable String chosen) {
        List<Pattern> headings =
                chosen == null ? ADDRESS_HEADINGS : List.of(Pattern.compile(Pattern.quote(Cells.word(chosen))));
        for (int at = 0; at < rows.size(); at++) {
            List<String> row = rows.get(at);
            if (row.stream().allMatch(cell -> Cells.address(cell).isEmpty())) {
                List<List<String>> below = rows.subList(at + 1, rows.size());
                for (Pattern heading : headings) {
                    List<Integer> found = matching(row, heading);
                    // Further down, such a word is a value in a row that lacks its address.
                    if (found.size() == 1 && (chosen != null || isAboveMost(rows, below, found.getFirst()))) {
                        if (chosen == null) {
                            requireOne(headings.stream()
                                    .flatMap(other -> matching(row, other).stream())
                                    .filter(column -> below.stream().anyMatch(each -> hasAddress(each, column)))
                                    .sorted()
                                    .toList());
                        }
                        return under(row, at + 1, found.getFirst());
                    }
                }
            }
        }
        return withoutKnownHeading(rows, chosen);
    }

    private static boolean isAboveMost(List<List<String>> rows, List<List<String>> below, int column) {
        long all = rows.stream().filter(row -> hasAddress(row, column)).count();
        long there = below.stream().filter(row -> hasAddress(row, column)).count();
        return all == 0
                ? rows.stream()
                        .flatMap(List::stream)
                        .allMatch(cell -> Cells.address(cell).isEmpty())
                : 2 * there >= all;
    }

    private static Columns withoutKnownHeading(List<List<String>> rows, @Nullable String chosen) {
        int width = rows.stream().mapToInt(List::size).max().orElse(0);
        List<Integer> candidates = IntStream.range(0, width)
                .filter(column -> chosen == null || chosen.equals(String.valueOf(column + 1)))
                .filter(column -> rows.stream().anyMatch(row -> hasAddress(row, column)))
                .boxed()
                .toList();
        if (candidates.isEmpty()) {
            throw new BadInput(
                    chosen != null
                            ? "no column with addresses has that heading or number"
                            : "its first rows hold no address; save the list as CSV in UTF-8, with one address in each row");
        }
        requireOne(candidates);
        int column = candidates.getFirst();
        int first = (int) rows.stream()
                .takeWhile(row -> !hasAddress(row, column)
                        && !Cells.text(cell(row, column)).matches("\\S*@\\S*"))
                .count();
        return new Columns(
                first,
                column,
                IntStream.range(0, width).boxed().toList(),
                first == 0 ? List.of() : matching(rows.get(first - 1), NOTE_HEADING));
    }

    private static void requireOne(List<Integer> candidates) {
        if (candidates.size() > 1) {
            throw new BadInput("the columns "
                    + candidates.stream()
                            .map(column -> String.valueOf(column + 1))
                            .collect(joining(" and "))
                    + " hold addresses; name one by its heading or number, with --column");
        }
    }

    private static Columns under(List<String> header, int firstRow, int address) {
        return new Columns(firstRow, address, matching(header, REASON_HEADING), matching(header, NOTE_HEADING));
    }

    private static List<Integer> matching(List<String> header, Pattern heading) {
        return IntStream.range(0, header.size())
                .filter(column ->
                        heading.matcher(Cells.word(header.get(column))).matches())
                .boxed()
                .toList();
    }

    private static boolean hasAddress(List<String> row, int column) {
        return Cells.address(cell(row, column)).isPresent();
    }

    static String cell(List<String> row, int column) {
        return column < row.size() ? row.get(column) : "";
    }
}
