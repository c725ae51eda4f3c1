package io.mailweir.process.pipeline;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Commands;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the user has done with a mail, and whether its sender was banned when it came. */
public record Flags(boolean seen, boolean answered, boolean banned) {
    static final Flags SEEN = new Flags(true, false, false);

    /** The command that sets flags. A null keeps that flag as it is. */
    public record Change(
            long message, @Nullable Boolean seen, @Nullable Boolean answered) {
        public static final Commands.Type<Change> COMMAND = new Commands.Type<>("flag", Change.class);
    }

    Flags after(Change change) {
        return new Flags(
                requireNonNullElse(change.seen(), seen), requireNonNullElse(change.answered(), answered), banned);
    }

    Flags withBan() {
        return new Flags(seen, answered, true);
    }

    /** Those of the messages that were reported as answered. */
    static List<Long> answered(Transaction tx, List<Long> messageIds) {
        return tx.listIn(
                "SELECT message_id FROM message_flags WHERE answered AND message_id IN (?)",
                row -> row.number("message_id"),
                messageIds);
    }

    void save(Transaction tx, long messageId) {
        tx.update("""
                INSERT INTO message_flags (message_id, seen, answered, banned) VALUES (?, ?, ?, ?)
                ON CONFLICT (message_id) DO UPDATE SET seen = excluded.seen, answered = excluded.answered, banned = excluded.banned
                """, messageId, seen, answered, banned);
    }
}
