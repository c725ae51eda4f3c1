package io.mailweir.core.derive;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/**
 * Something that can be read and can change, such as {@code sender:ann@people.example}.
 *
 * @param key empty for one that nearly every entity reads. Its readers are not indexed, so a change visits everyone.
 */
public record Source(String kind, String key) {
    private static final String FACT = "fact";

    public static Source common(String kind) {
        return new Source(kind, "");
    }

    /** Another fact of the same entity. */
    static Source fact(String name) {
        return new Source(FACT, name);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Source parse(String text) {
        int colon = text.indexOf(':');
        return colon < 0 ? common(text) : new Source(text.substring(0, colon), text.substring(colon + 1));
    }

    boolean isIndexed() {
        return !key.isEmpty() && !kind.equals(FACT);
    }

    @JsonValue
    @Override
    public String toString() {
        return key.isEmpty() ? kind : kind + ":" + key;
    }
}
