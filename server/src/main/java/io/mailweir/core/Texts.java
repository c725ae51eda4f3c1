package io.mailweir.core;

import org.jspecify.annotations.Nullable;

/** Shortens text that someone else wrote. */
public final class Texts {
    private Texts() {}

    /** At most {@code maxChars} of a text, without splitting a character. */
    public static @Nullable String cut(@Nullable String text, int maxChars) {
        if (text == null || text.length() <= maxChars) {
            return text;
        }
        return text.substring(0, Character.isLowSurrogate(text.charAt(maxChars)) ? maxChars - 1 : maxChars);
    }
}
