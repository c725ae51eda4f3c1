package io.mailweir.intake.source;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Says when a source's cycles begin. It does nothing itself, and knows only the times that it is told. */
final class Schedule {
    enum Move {
        WAIT,
        BEGIN,
        /** A cycle is due, and the last one is still running. */
        ASK_TO_STOP,
        /** That has gone on for 90% of the due cycle's time. */
        SKIP
    }

    private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

    private final Duration configured;
    private Duration length;
    private Instant due;
    private @Nullable Instant waitingSince;
    private @Nullable Instant hurried;
    private Instant pausedUntil = Instant.EPOCH;

    /** The first cycle is due at once. */
    Schedule(Duration configured, Duration length, Instant now) {
        this.configured = configured;
        this.length = length;
        this.due = now;
    }

    synchronized Duration length() {
        return length;
    }

    /** When the timer's next cycle is due. */
    synchronized Instant due() {
        return due.isBefore(pausedUntil) ? pausedUntil : due;
    }

    /** Has the next cycle begin at this time, if that is sooner. It does not stop one that is running. */
    synchronized void hurry(Instant at) {
        hurried = hurried == null || at.isBefore(hurried) ? at : hurried;
    }

    /** Has the next cycle begin after so long, and none before, whatever hurries it. */
    synchronized void pause(Instant now, Duration time) {
        pausedUntil = now.plus(time.compareTo(LONGEST_PAUSE) < 0 ? time : LONGEST_PAUSE);
        hurried = pausedUntil;
    }

    synchronized Move next(Instant now, boolean lastIsRunning) {
        if (now.plus(LONGEST_PAUSE).isBefore(pausedUntil)) {
            pausedUntil = now; // the clock was set back
        }
        if (now.isBefore(pausedUntil)) {
            return Move.WAIT;
        }
        if (due.isAfter(now.plus(length))) {
            due = now; // the clock was set back
        }
        boolean isDue = !now.isBefore(due);
        boolean isTooLate = !now.isBefore(due.plus(length.multipliedBy(9).dividedBy(10)));
        if (lastIsRunning && isDue) {
            waitingSince = requireNonNullElse(waitingSince, due);
            due = isTooLate ? due.plus(length) : due;
            return isTooLate ? Move.SKIP : Move.ASK_TO_STOP;
        }
        if (lastIsRunning || (!isDue && (hurried == null || now.isBefore(hurried)))) {
            return Move.WAIT;
        }
        Duration delay = Duration.between(requireNonNullElse(waitingSince, now), now);
        boolean stretches = delay.compareTo(length) > 0;
        Duration shorter = configured.plusSeconds(length.minus(configured).toSeconds() / 2);
        boolean keepsRhythm = isDue && !isTooLate && !stretches && length.equals(configured);
        length = stretches ? delay : shorter;
        due = (keepsRhythm ? due : now).plus(length);
        hurried = null;
        waitingSince = null;
        return Move.BEGIN;
    }
}
