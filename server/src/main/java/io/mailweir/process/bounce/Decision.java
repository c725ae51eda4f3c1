package io.mailweir.process.bounce;

import io.mailweir.api.Term;
import io.mailweir.process.Address;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A turn in an address's history, which is never derived again. */
record Decision(
        Address address,
        long revision,
        Instant at,
        Type type,
        @Nullable DisabledReason reason) {
    enum Type implements Term {
        DISABLED,
        RESET,
        /** Its mail, read again, no longer agrees with its being disabled or enabled. That is left to the operator. */
        DISPUTED
    }
}
