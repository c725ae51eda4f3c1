package io.mailweir.intake.source;

import io.mailweir.api.Term;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a source is doing, as its node last wrote it down.
 *
 * @param settings the fingerprint of the settings under which these were gathered
 * @param failing whether the last cycle had an error
 * @param mailMicros the times of the last mails
 */
public record Statistics(
        String settings,
        State state,
        long cycleLengthMs,
        @Nullable Instant nextCycleAt,
        @Nullable Instant lastCycleAt,
        @Nullable Instant lastSuccessAt,
        boolean failing,
        @Nullable String lastError,
        @Nullable Instant lastErrorAt,
        Map<Count, Long> counts,
        List<Long> mailMicros) {
    /** What the source is doing. */
    public enum State implements Term {
        RUNNING,
        /** It is told of new mail at once. */
        WATCHING,
        SIGNED_IN,
        SIGNED_OUT
    }

    /** What is counted. */
    public enum Count implements Term {
        CYCLES,
        /** Cycles that found the last one still running. */
        DELAYED,
        SKIPPED,
        SIGN_INS,
        IMPORTED,
        /** Mail that was gone before it could be fetched. */
        VANISHED,
        ERRORS
    }

    static Statistics fresh(SourceSettings source) {
        return new Statistics(
                source.fingerprint(),
                State.SIGNED_OUT,
                source.every().toMillis(),
                null,
                null,
                null,
                false,
                null,
                null,
                Map.of(),
                List.of());
    }
}
