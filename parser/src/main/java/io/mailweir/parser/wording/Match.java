package io.mailweir.parser.wording;

/** A phrase that was found, from one word of the text up to another. */
public record Match(Phrase phrase, int start, int end) {
    /** Whether the other match is a longer phrase that holds this one, as "not over quota" holds "over quota". */
    public boolean isInside(Match other) {
        return other.start <= start && end <= other.end && other.end - other.start > end - start;
    }
}
