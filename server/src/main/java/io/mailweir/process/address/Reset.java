package io.mailweir.process.address;

import io.mailweir.core.derive.Commands;
import org.jspecify.annotations.Nullable;

/**
 * Enables an address, and stops the bounces received so far from counting.
 *
 * @param force whether it lifts a complaint too
 */
public record Reset(String address, boolean force) {
    public static final Commands.Type<Reset> COMMAND = new Commands.Type<>("reset", Reset.class);

    public static final String NEEDS_FORCE =
            "this person has complained or was erased; if they have asked for mail again, reset with force";

    public boolean lifts(@Nullable DisabledReason reason) {
        return force || reason == null || !reason.isTheirWish();
    }
}
