package io.mailweir.parser.wording;

/** How far a piece of evidence can be trusted, weakest first. */
public enum Strength {
    /** Counts only where nothing better is found. */
    HINT,
    /** Means what it says. */
    PLAIN,
    /** Outweighs whatever else stands beside it. */
    DECISIVE
}
