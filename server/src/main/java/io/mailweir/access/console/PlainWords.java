package io.mailweir.access.console;

import java.util.Locale;
import java.util.ResourceBundle;

/** Says what a bounce or a decision means, to someone who does not know mail. The sentences are in {@code words.properties}. */
public final class PlainWords {
    private static final ResourceBundle WORDS =
            ResourceBundle.getBundle("io.mailweir.access.console.words", Locale.ROOT);

    private PlainWords() {}

    public static String happened(Item bounce) {
        return WORDS.getString(topic(bounce) + ".happened");
    }

    public static String advice(Item bounce) {
        return WORDS.getString(
                (bounce.flag("held") ? "held" : bounce.is("kind", "delay") ? "delay" : topic(bounce)) + ".advice");
    }

    private static String topic(Item bounce) {
        return bounce.is("kind", "complaint") ? "complaint" : bounce.text("reason");
    }

    /** The sentence for a term of the API, such as {@code blame} and {@code sender}. */
    public static String of(String vocabulary, String term) {
        return WORDS.getString(vocabulary + "." + term);
    }
}
