package io.mailweir.api;

/** Whom a mail was written for: the first of these that applies. */
public enum Audience implements Term {
    /** The user has marked its sender so. */
    BULK,
    /** It is from one of the mailbox's own addresses. */
    FROM_ME,
    /** It came through a list, or is a newsletter. */
    BROADCAST,
    /** A machine wrote it. */
    NOTIFICATION,
    /** We are its only recipient. */
    DIRECT,
    /** It went to others too. */
    GROUP;

    /** Whether a person wrote it to us. */
    public boolean isPersonal() {
        return this == DIRECT || this == GROUP;
    }
}
