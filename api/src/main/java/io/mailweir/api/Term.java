package io.mailweir.api;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Locale;

/** A word of one of our vocabularies, with the spelling that JSON, the store and the command line use. */
public interface Term {
    /** The constant's name, which every enum supplies. */
    String name();

    /** The spelling outside Java, such as {@code auto_reply}. */
    default String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /**
     * Finds the term that is spelled {@code id}, in any letter case.
     *
     * @throws IllegalArgumentException naming the valid spellings, when there is none
     */
    static <T extends Enum<T> & Term> T of(Class<T> vocabulary, String id) {
        try {
            return Enum.valueOf(vocabulary, id.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            String valid =
                    Arrays.stream(vocabulary.getEnumConstants()).map(Term::id).collect(joining(", "));
            throw new IllegalArgumentException("\"" + id + "\" is not one of " + valid, e);
        }
    }
}
