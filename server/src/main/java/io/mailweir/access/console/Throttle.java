package io.mailweir.access.console;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** Slows a client whose sign-ins keep failing. An attempt counts before it is judged, so that many at once gain nothing. */
final class Throttle {
    private record Tries(int count, Instant last) {}

    private static final int FREE_TRIES = 5;
    private static final int MAX_CLIENTS = 10_000;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
    private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(15);

    private final Clock clock;
    private final SequencedMap<String, Tries> clients = new LinkedHashMap<>();

    Throttle(Clock clock) {
        this.clock = clock;
    }

    /** Returns zero when the client may try now, and else how long it has to wait. */
    synchronized Duration attempt(String client) {
        Instant now = clock.instant();
        Tries tries = clients.get(client);
        if (tries == null || Duration.between(tries.last(), now).abs().compareTo(FORGOTTEN_AFTER) > 0) {
            tries = new Tries(0, now);
        }
        if (tries.count() >= FREE_TRIES) {
            Instant next = tries.last()
                    .plusSeconds(Math.min(2L << Math.min(tries.count() - FREE_TRIES, 10), LONGEST_WAIT.toSeconds()));
            if (now.isBefore(next)) {
                return Duration.between(now, next);
            }
        }
        clients.putLast(client, new Tries(tries.count() + 1, now));
        if (clients.size() > MAX_CLIENTS) {
            clients.pollFirstEntry();
        }
        return Duration.ZERO;
    }

    synchronized void succeeded(String client) {
        clients.remove(client);
    }
}
