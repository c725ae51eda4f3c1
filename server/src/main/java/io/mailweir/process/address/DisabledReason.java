package io.mailweir.process.address;

import io.mailweir.api.Term;
import org.jspecify.annotations.Nullable;

/** Why an address was disabled.  From weakest to strongest. */
public enum DisabledReason implements Term {
    /** A list from another tool names it. */
    IMPORTED,
    /** Its score passed the threshold, or a bounce had a reason that needs no second one. Only these are probed. */
    BOUNCES,
    /** An operator has said so. */
    MANUAL,
    /** The person has objected to our mail. */
    COMPLAINT,
    /** The person was erased, and only a keyed hash is kept. */
    ERASED;

    /** Whether it is the person's own wish, which only force lifts. */
    public boolean isTheirWish() {
        return this == COMPLAINT || this == ERASED;
    }

    /** Whether it changes an address that is disabled for another reason, or for none. */
    public boolean replaces(@Nullable DisabledReason other) {
        return other == null || compareTo(other) > 0;
    }
}
