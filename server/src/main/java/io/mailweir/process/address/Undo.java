package io.mailweir.process.address;

import io.mailweir.core.derive.Commands;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The command that resets some addresses. Any that is no longer disabled for the given reason is passed over.
 *
 * @param reason null for those that are not disabled
 * @param note what their history says of it
 */
public record Undo(List<String> addresses, @Nullable DisabledReason reason, String note) {
    public static final Commands.Type<Undo> COMMAND = new Commands.Type<>("undo", Undo.class);
}
