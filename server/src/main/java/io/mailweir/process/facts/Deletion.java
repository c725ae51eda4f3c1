package io.mailweir.process.facts;

import io.mailweir.core.Batches;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.mailstore.StoredMessage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes mail, with all that was derived from it.
 *
 * @param erasing the person who is being erased, in which case the mail's bounces stay with the others whom they name
 */
public record Deletion(List<Long> messages, @Nullable String erasing) {
    public static final Commands.Type<Deletion> COMMAND = new Commands.Type<>("delete", Deletion.class);

    private static final int LEAST_MAILS = 20;
    private static final int MOST_MAILS = 1_000;
    private static final int MAX_BYTES = 4 << 20;

    /**
     * The commands for some mail. Each adds up its conversations and scores anew, so many mails go in a few large commands,
     * which keeps the time linear, and a few go in small ones, which keeps the commits short.
     */
    public static List<Deletion> of(List<StoredMessage> messages, @Nullable String erasing) {
        return Batches.of(
                        messages,
                        Math.clamp(messages.size() / 5, LEAST_MAILS, MOST_MAILS),
                        StoredMessage::size,
                        MAX_BYTES)
                .stream()
                .map(some -> new Deletion(some.stream().map(StoredMessage::id).toList(), erasing))
                .toList();
    }
}
