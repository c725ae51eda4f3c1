package io.mailweir.parser.wording;

import org.jspecify.annotations.Nullable;

/**
 * A line of the table.
 *
 * @param meaning the name of the section that it stands in
 * @param status the status code that it asks for, in which {@code x} is any number
 */
public record Phrase<T>(
        T meaning, Strength strength, @Nullable String status) {
    boolean admits(@Nullable String code) {
        if (status == null || code == null) {
            return status == null;
        }
        // The class and the subject are one digit each.
        return (status.charAt(0) == 'x' || status.charAt(0) == code.charAt(0))
                && status.charAt(2) == code.charAt(2)
                && (status.endsWith("x") || status.substring(4).equals(code.substring(4)));
    }
}
