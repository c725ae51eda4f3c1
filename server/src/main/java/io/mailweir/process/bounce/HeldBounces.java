package io.mailweir.process.bounce;

import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.mailstore.Messages;
import io.mailweir.process.Address;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The bounces and complaints whose evidence was not enough. */
public final class HeldBounces {
    private static final Duration LATELY = Duration.ofDays(7);
    private static final int SAMPLE = 1_000;

    private HeldBounces() {}

    /** Newest mail first, from after the bounce of one mail and address. */
    public static List<BounceView> page(ReadTransaction tx, long messageId, String address, int limit) {
        return BounceTable.held(tx, messageId, address, limit).stream()
                .map(BounceView::of)
                .toList();
    }

    /** The command for the bounce that a mail has brought for an address. It does nothing to one that is not held. */
    public static Optional<Release> release(ReadTransaction tx, Address address, long messageId) {
        return Messages.find(tx, messageId)
                .flatMap(mail -> BounceTable.find(tx, address, mail.hash()))
                .or(() -> BounceTable.findHeld(tx, messageId, address))
                .map(bounce -> new Release(address.text(), bounce.key()));
    }

    public static long count(ReadTransaction tx) {
        return BounceTable.countHeld(tx);
    }

    /** When most are held, the likely cause is mail that goes out without its return path. */
    public static Optional<String> warning(ReadTransaction tx, Instant now) {
        List<Boolean> latest = BounceTable.latestAreHeld(tx, now.minus(LATELY), SAMPLE);
        int held = Collections.frequency(latest, true);
        return Optional.of(
                        held + " of the last " + latest.size() + " bounces are held and do not score;"
                                + " send each mail with its own return path, or widen bounces.trust. `mailweir address held` lists them")
                .filter(_ -> 2 * held > latest.size());
    }
}
