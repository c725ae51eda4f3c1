package io.mailweir.process.address;

import io.mailweir.process.stream.Purpose;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of an address's {@link Standing} that decides which mail it may get. It is read before each sending.
 *
 * @param reason null while the address is enabled
 * @param unsubscribed the streams that the person has left
 */
record Restriction(@Nullable DisabledReason reason, Set<String> unsubscribed) {
    static final Restriction NONE = new Restriction(null, Set.of());

    /** Why it is to get no such mail: the reason for which it is disabled, or "unsubscribed". Empty where it may. */
    Optional<String> whyNot(Purpose purpose) {
        if (reason != null && !(purpose.essential() && reason == DisabledReason.COMPLAINT)) {
            return Optional.of(reason.id());
        }
        return purpose.isStoppedBy(unsubscribed) ? Optional.of("unsubscribed") : Optional.empty();
    }
}
