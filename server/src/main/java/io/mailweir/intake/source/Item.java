package io.mailweir.intake.source;

import io.mailweir.api.Term;
import io.mailweir.core.Texts;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A mail of a source, and how far it has got.
 *
 * @param rank orders those of one state. After a failed attempt, it is the time of the next.
 */
record Item(
        Folder.Ref ref,
        State state,
        Instant arrivedAt,
        Instant rank,
        int attempts,
        @Nullable String error,
        @Nullable Long messageId) {
    enum State implements Term {
        WAITING,
        /** It is read, and the folder was renumbered. Only its bytes tell whether it is ours, new or old. */
        DOUBTFUL,
        /** It was read before our time. Only a backfill takes it. */
        PASSED,
        STORED,
        /** It is marked as seen, and waits for its callbacks before it is moved. */
        MARKED,
        /** It was unfinished when the source got another server. The next scan looks for it there. */
        STRANDED,
        /** It is a person's mail that nobody has taken, so it stays unread where it is. */
        LEFT,
        DONE
    }

    private static final Duration LONGEST_WAIT = Duration.ofHours(6);

    String key() {
        return ref.key();
    }

    boolean isFailing() {
        return attempts > 0;
    }

    Item then(State next, Folder.Ref place, @Nullable Long message) {
        return new Item(place, next, arrivedAt, rank, 0, null, message);
    }

    /** No mail is ever given up, since its failure may have been the server's. */
    Item failed(String cause, Instant now) {
        Duration wait = Duration.ofSeconds(Math.min(LONGEST_WAIT.toSeconds(), (1L << Math.min(2 * attempts, 30)) - 1));
        return new Item(ref, state, arrivedAt, now.plus(wait), attempts + 1, Texts.cut(cause, 500), messageId);
    }
}
