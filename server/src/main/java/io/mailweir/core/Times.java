package io.mailweir.core;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;

/** Reads the times that callers send. */
public final class Times {
    private Times() {}

    /** RFC 3339, or a date, which begins at midnight in UTC. Throws {@link BadInput} that names the field. */
    public static Instant parse(String field, String text) {
        try {
            // A query turns the plus of an offset into a space.
            Instant time = OffsetDateTime.parse(
                            text.length() == 10
                                    ? text + "T00:00Z"
                                    : text.replaceFirst("^(.{10}) ", "$1T").replace(' ', '+'))
                    .toInstant();
            if (time.isBefore(Instant.parse("9999-01-01T00:00:00Z"))) {
                return time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time;
            }
        } catch (DateTimeParseException _) {
            // It is refused below.
        }
        throw new BadInput(field + " must be a time such as 2026-01-05T09:00:00Z");
    }
}
