package io.mailweir.process.pipeline;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Commands;
import org.jspecify.annotations.Nullable;

/** What the user has done with a mail. */
public record Flags(boolean seen, boolean answered) {
    static final Flags NONE = new Flags(false, false);

    /** The command that sets flags. A null keeps that flag as it is. */
    public record Change(
            long message, @Nullable Boolean seen, @Nullable Boolean answered) {
        public static final Commands.Type<Change> COMMAND = new Commands.Type<>("flag", Change.class);
    }

    Flags after(Change change) {
        return new Flags(requireNonNullElse(change.seen(), seen), requireNonNullElse(change.answered(), answered));
    }

    void save(Transaction tx, long messageId) {
        tx.update("""
                INSERT INTO message_flags (message_id, seen, answered) VALUES (?, ?, ?)
                ON CONFLICT (message_id) DO UPDATE SET seen = excluded.seen, answered = excluded.answered
                """, messageId, seen, answered);
    }
}
