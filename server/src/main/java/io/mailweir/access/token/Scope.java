package io.mailweir.access.token;

import io.mailweir.api.Term;

/** What a token allows. */
public enum Scope implements Term {
    /** Look at mail, addresses, events, jobs and the status. */
    READ,
    /** That, and reset addresses and report failures. */
    WRITE,
    /** Hand in mail, and nothing else. */
    INGEST,
    /** Everything, including jobs and tokens. */
    ADMIN;

    public boolean includes(Scope needed) {
        return this == needed || this == ADMIN || (this == WRITE && needed == READ);
    }
}
