package io.mailweir.intake.source;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.Texts;
import java.time.Clock;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers a source's {@link Statistics} from its threads. */
final class Tally {
    private static final Logger LOG = LoggerFactory.getLogger(Tally.class);
    private static final int MAX_ERROR_CHARS = 500;

    private final String source;
    private final Clock clock;
    private final String settings;
    private final Map<Statistics.Count, Long> counts = new EnumMap<>(Statistics.Count.class);
    private final Forecast forecast;
    private Statistics.State state = Statistics.State.SIGNED_OUT;
    private @Nullable Instant lastCycleAt;
    private @Nullable Instant lastSuccessAt;
    private @Nullable String lastError;
    private @Nullable Instant lastErrorAt;
    private boolean failing;
    private boolean cycleFailed;

    Tally(String source, Clock clock, Statistics before) {
        this.source = source;
        this.clock = clock;
        this.settings = before.settings();
        this.counts.putAll(before.counts());
        this.forecast = new Forecast(before.mailMicros());
        this.lastCycleAt = before.lastCycleAt();
        this.lastSuccessAt = before.lastSuccessAt();
        this.lastError = before.lastError();
        this.lastErrorAt = before.lastErrorAt();
    }

    Forecast forecast() {
        return forecast;
    }

    synchronized void count(Statistics.Count what, long more) {
        counts.merge(what, more, Long::sum);
    }

    synchronized void cycleBegan() {
        count(Statistics.Count.CYCLES, 1);
        state = Statistics.State.RUNNING;
        lastCycleAt = clock.instant();
        cycleFailed = false;
    }

    synchronized void cycleEnded(Statistics.State next) {
        if (failing && !cycleFailed) {
            LOG.info("source {} works again", source);
        }
        state = next;
        failing = cycleFailed;
        lastSuccessAt = cycleFailed ? lastSuccessAt : clock.instant();
    }

    synchronized void signedOut() {
        state = state == Statistics.State.RUNNING ? state : Statistics.State.SIGNED_OUT;
    }

    /** Something that keeps the cycle from doing all of its work. */
    synchronized void cycleFailed(String error) {
        report(error, !failing);
        cycleFailed = true;
        failing = true;
    }

    /** Something that is wrong with one mail. */
    synchronized void mailFailed(String error) {
        report(error, false);
    }

    private void report(String error, boolean isNews) {
        String line = requireNonNull(Texts.cut(error, MAX_ERROR_CHARS)).replaceAll("\\p{Cntrl}", " ");
        if (isNews || !line.equals(lastError)) {
            LOG.warn("source {}: {}", source, line);
        }
        count(Statistics.Count.ERRORS, 1);
        lastError = line;
        lastErrorAt = clock.instant();
    }

    synchronized Statistics statistics(Schedule schedule) {
        return new Statistics(
                settings,
                state,
                schedule.length().toMillis(),
                schedule.due(),
                lastCycleAt,
                lastSuccessAt,
                failing,
                lastError,
                lastErrorAt,
                Map.copyOf(counts),
                forecast.micros());
    }
}
