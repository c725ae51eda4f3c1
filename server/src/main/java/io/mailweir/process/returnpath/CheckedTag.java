package io.mailweir.process.returnpath;

import org.jspecify.annotations.Nullable;

/**
 * A tag that was found in a mail, and what it proves as of the time when that mail was received.
 *
 * @param mail the outgoing mail that it was issued for; null for a forgery, and where the record is gone
 */
public record CheckedTag(
        Tag tag, Validity validity, @Nullable Outgoing mail) {
    /** Whether the tag holds. */
    public enum Validity {
        VALID,
        EXPIRED,
        /** It is ours and has not expired, but its record is gone, as after a restore. */
        UNKNOWN,
        FORGED
    }

    public Tag.Use use() {
        return tag.use();
    }
}
