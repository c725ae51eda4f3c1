package io.mailweir.core.token;

import io.mailweir.api.Term;

/** What a token allows. */
public enum Scope implements Term {
    /** Look at mail, addresses, events, jobs and the status. */
    READ,
    /** What an application that sends mail needs: look-ups, return paths, refusals, resets and confirmations. It reads no mail. */
    SEND,
    /** Both of those, and change or delete mail. */
    WRITE,
    /** Hand in mail, and nothing else. */
    INGEST,
    /** Everything, including jobs and tokens. */
    ADMIN;

    public boolean includes(Scope needed) {
        return this == needed || this == ADMIN || (this == WRITE && (needed == READ || needed == SEND));
    }
}
