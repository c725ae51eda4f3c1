package io.mailweir.core.db;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.mailweir.core.Batches;
import io.mailweir.core.Json;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Changes the cells of a column that mention something. It finds them in one read, and changes them in short commits.
 *
 * @param like a pattern that fits at least those cells in lower case, from {@link Transaction#roughly}
 * @param change leaves a text as it is unless it has such a mention
 * @param beforeEachCommit keeps others from writing back what they have read before
 */
public record Redaction(
        Database database, String like, UnaryOperator<String> change, Consumer<Transaction> beforeEachCommit) {
    private static final Pattern JSON_STRING = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");
    private static final int ROWS_A_COMMIT = 200;
    private static final int CHARS_A_COMMIT = 2 << 20;

    private record Found(List<Object> key, long chars) {}

    private record Cell(List<Object> key, String before, String after) {}

    public void inText(String table, String column, String... key) {
        rewrite(table, column, List.of(key), change, "UPDATE " + table + " SET " + column + " = ?");
    }

    /** Changes each of its strings, and nothing else. */
    public void inJson(String table, String column, String... key) {
        rewrite(table, column, List.of(key), this::changeStrings, "UPDATE " + table + " SET " + column + " = ?");
    }

    /** Removes the whole row. */
    public void removeRows(String table, String column, String... key) {
        rewrite(table, column, List.of(key), change, null);
    }

    private String changeStrings(String json) {
        return JSON_STRING.matcher(json).replaceAll(literal -> {
            String text = Json.read(literal.group(), String.class);
            String changed = change.apply(text);
            return Matcher.quoteReplacement(changed.equals(text) ? literal.group() : Json.write(changed));
        });
    }

    private void rewrite(
            String table, String column, List<String> key, UnaryOperator<String> rewriting, @Nullable String update) {
        String where = key.stream().map(name -> name + " = ?").collect(joining(" AND ", " WHERE ", ""));
        List<Found> found = database.read(tx -> tx.list(
                "SELECT %s, length(%s) AS chars FROM %s WHERE lower(%2$s) LIKE ?"
                        .formatted(String.join(", ", key), column, table),
                row -> new Found(row.values(key), row.number("chars")),
                like));
        for (List<Found> some : Batches.of(found, ROWS_A_COMMIT, Found::chars, CHARS_A_COMMIT)) {
            List<Cell> cells = database.read(tx -> some.stream()
                    .flatMap(each -> tx
                            .list(
                                    "SELECT " + column + " FROM " + table + where + " AND " + column + " IS NOT NULL",
                                    row -> new Cell(each.key(), row.text(column), rewriting.apply(row.text(column))),
                                    each.key().toArray())
                            .stream())
                    .filter(cell -> !cell.after().equals(cell.before()))
                    .toList());
            if (!cells.isEmpty()) {
                database.write(tx -> {
                    beforeEachCommit.accept(tx);
                    tx.updateEach(
                            requireNonNullElse(update, "DELETE FROM " + table) + where + " AND " + column + " = ?",
                            cells,
                            cell -> Stream.of(
                                            update == null ? List.of() : List.of(cell.after()),
                                            cell.key(),
                                            List.of(cell.before()))
                                    .flatMap(List::stream)
                                    .toArray());
                    return cells.size();
                });
            }
        }
    }
}
