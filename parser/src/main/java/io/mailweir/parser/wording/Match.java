package io.mailweir.parser.wording;

import java.util.List;

/**
 * A phrase that was found.
 *
 * @param words those of the text that it covers; none when a status code matched alone
 * @param wordsBefore how many words of the text precede it
 * @param wordsAfter how many follow it
 */
public record Match<T>(Phrase<T> phrase, List<String> words, int wordsBefore, int wordsAfter) {
    public T meaning() {
        return phrase.meaning();
    }

    public Strength strength() {
        return phrase.strength();
    }
}
