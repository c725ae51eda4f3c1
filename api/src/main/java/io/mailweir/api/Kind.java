package io.mailweir.api;

/** What a mail is. */
public enum Kind implements Term {
    /** Delivery was given up, at once or after the retries expired. */
    BOUNCE,
    /** Delivery is still being tried. */
    DELAY,
    /** A recipient reported our mail as unwanted. */
    COMPLAINT,
    /** Our mail arrived, or was read. */
    DELIVERED,
    /** A program answered for the recipient, as during a holiday. */
    AUTO_REPLY,
    /** Any other mail. */
    MESSAGE;

    /** Whether it reports on how a mail of ours has fared. */
    public boolean isNotice() {
        return this != AUTO_REPLY && this != MESSAGE;
    }
}
