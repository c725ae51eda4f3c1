package io.mailweir.api;

/** Whose fault a failed delivery is. */
public enum Blame implements Term {
    /** The address takes no mail. */
    RECIPIENT,
    /** The recipient's side could not be reached. */
    NETWORK,
    /** Our address, IP, reputation, authentication or rate. */
    SENDER,
    /** Something in this one mail. */
    CONTENT,
    /** The evidence does not say. */
    UNKNOWN;

    /** Whether the fault lies with us, and so says nothing about the address. */
    public boolean isOurs() {
        return this == SENDER || this == CONTENT;
    }
}
