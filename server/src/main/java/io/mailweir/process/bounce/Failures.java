package io.mailweir.process.bounce;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Reason;
import io.mailweir.core.BadInput;
import io.mailweir.core.Times;
import io.mailweir.core.db.ReadTransaction;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the bounces that the statistics count: those that gave up and are not held. */
public final class Failures {
    /** One bounce, with the cursor of the page that follows it. */
    public record Listed(BounceView bounce, String cursor) {}

    private Failures() {}

    /** Newest first. A null reason or domain stands for all. Throws {@link BadInput} for a cursor that is none. */
    public static List<Listed> page(
            ReadTransaction tx,
            @Nullable Reason reason,
            @Nullable String domain,
            Instant since,
            @Nullable String cursor,
            int limit) {
        String[] after = requireNonNullElse(cursor, "9998-01-01T00:00:00Z//").split("/", 3);
        if (after.length != 3) {
            throw new BadInput("cursor must be the `next` of an earlier answer");
        }
        return BounceTable.failures(
                        tx, reason, domain, since, Times.parse("cursor", after[0]), after[2], after[1], limit)
                .stream()
                .map(bounce -> new Listed(
                        BounceView.of(bounce), bounce.receivedAt() + "/" + bounce.key() + "/" + bounce.address()))
                .toList();
    }
}
