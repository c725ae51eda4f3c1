package io.mailweir.process.address;

import io.mailweir.core.derive.Commands;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Disables addresses on an operator's word, or on that of a list. */
public record Disable(List<Entry> entries) {
    public static final Commands.Type<Disable> COMMAND = new Commands.Type<>("disable", Disable.class);

    public static final int MAX_NOTE_CHARS = 500;

    /**
     * One of them.
     *
     * @param at since when a list has had it disabled, or null for now
     */
    public record Entry(
            String address,
            DisabledReason reason,
            @Nullable String note,
            @Nullable Instant at) {}
}
