package io.mailweir.process.bounce;

import io.mailweir.api.Term;

/** Why an address was disabled. */
public enum DisabledReason implements Term {
    /** Its score passed the threshold, or a bounce had a reason that needs no second one. */
    BOUNCES
}
