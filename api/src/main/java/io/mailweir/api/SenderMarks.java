package io.mailweir.api;

/**
 * What the user has said about a sender.
 *
 * @param bulk all their mail is {@link Audience#BULK}
 */
public record SenderMarks(boolean bulk) {
    /** The marks of a sender who was never marked. */
    public static final SenderMarks NONE = new SenderMarks(false);
}
