package io.mailweir.core.mailstore;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.Failure;
import io.mailweir.core.Texts;
import io.mailweir.core.db.ReadTransaction;
import java.util.Optional;

/** The mail that background work has had to pass over: how much, and the first with its error. */
public record FailedMail(long count, long first, String error) {
    private static final int MAX_ERROR_CHARS = 300;

    /** Reads a table that has the columns {@code message_id} and {@code error}. */
    public static Optional<FailedMail> in(ReadTransaction tx, String table) {
        String failed = " FROM " + table + " WHERE error IS NOT NULL";
        return tx.first(
                "SELECT (SELECT count(*)" + failed + ") AS n, message_id, error" + failed
                        + " ORDER BY message_id LIMIT 1",
                row -> new FailedMail(row.number("n"), row.number("message_id"), row.text("error")));
    }

    /** What is stored of a failure. */
    public static String describe(Throwable error) {
        return Texts.plain(requireNonNull(Texts.cut(Failure.message(error), MAX_ERROR_CHARS)));
    }

    @Override
    public String toString() {
        return (count == 1 ? "mail " : count + " mails, the first being mail ") + first + ": " + error;
    }
}
