package io.mailweir.parser.wording;

import org.jspecify.annotations.Nullable;

/**
 * A line of the table.
 *
 * @param section the name of the section that it stands in
 * @param status the status code that it asks for, in which {@code x} is any number
 * @param text the words that it asks for, or empty where the status is enough
 */
public record Phrase(
        String section, Strength strength, @Nullable String status, String text) {
    public boolean admits(@Nullable String code) {
        if (status == null || code == null) {
            return status == null;
        }
        String[] wanted = status.split("\\.", -1);
        String[] given = code.split("\\.", -1);
        for (int i = 0; i < wanted.length; i++) {
            if (!wanted[i].equals("x") && !wanted[i].equals(given[i])) {
                return false;
            }
        }
        return true;
    }
}
