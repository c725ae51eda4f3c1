package io.mailweir.intake.source;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** How long the next mail will take: the mean of the last ones. */
final class Forecast {
    static final int REMEMBERED = 100;

    private final Deque<Long> micros;

    Forecast(List<Long> micros) {
        this.micros = new ArrayDeque<>(micros);
    }

    /** Mails that were fetched together took equally long. */
    synchronized void add(int mails, Duration together) {
        for (int i = 0; i < mails; i++) {
            micros.addLast(Math.max(1, together.toNanos() / 1_000 / mails));
            if (micros.size() > REMEMBERED) {
                micros.removeFirst();
            }
        }
    }

    synchronized List<Long> micros() {
        return List.copyOf(micros);
    }

    synchronized Optional<Duration> nextMail() {
        return micros.stream().reduce(Long::sum).map(sum -> Duration.of(sum / micros.size(), ChronoUnit.MICROS));
    }

    /** How many mails fit into a time. Before the first, that is one. */
    long mailsWithin(Duration time) {
        return time.isPositive() ? nextMail().map(time::dividedBy).orElse(1L) : 0;
    }
}
