package io.mailweir.process.pipeline;

import io.mailweir.core.derive.Commands;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes mail, with all that was derived from it.
 *
 * @param erasing the person who is being erased, in which case the mail's bounces stay with the others whom they name
 */
public record Deletion(List<Long> messages, @Nullable String erasing) {
    public static final Commands.Type<Deletion> COMMAND = new Commands.Type<>("delete", Deletion.class);
}
