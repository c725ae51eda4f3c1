package io.mailweir.process.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.mailstore.Delivery;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.parser.Objection;
import io.mailweir.process.Address;
import io.mailweir.process.facts.FactTable;
import io.mailweir.process.facts.MessageState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides whether a program may answer a mail. */
final class Answerability {
    /** The mail that comes after this many from one sender, within this time, is taken for a loop. */
    private static final Map<Duration, Integer> LOOPS = Map.of(Duration.ofMinutes(10), 5, Duration.ofDays(1), 20);

    private static final int EARLIER_MAILS = 100;

    /** Mail that had lain longer than this before we got it is old. */
    private static final Duration FRESH = Duration.ofDays(7);

    private Answerability() {}

    /** What the store knows against it, which the mail alone does not show. */
    static Optional<Objection> known(ReadTransaction tx, MessageState state, List<Delivery> deliveries) {
        if (state.flags().banned()) {
            return Optional.of(Objection.BANNED);
        }
        if ("".equals(deliveries.getFirst().sender())) {
            return Optional.of(Objection.NO_SENDER);
        }
        if (isLooping(tx, state)) {
            return Optional.of(Objection.LOOPING);
        }
        StoredMessage message = state.message();
        return Optional.of(Objection.OLD)
                .filter(_ -> message.receivedAt().plus(FRESH).isBefore(message.storedAt()));
    }

    private static boolean isLooping(ReadTransaction tx, MessageState state) {
        StoredMessage message = state.message();
        Address sender = Address.of(
                requireNonNullElse(requireNonNull(state.facts()).heading().from(), ""));
        List<Duration> gaps = FactTable.latestFrom(tx, sender, message.id(), EARLIER_MAILS).stream()
                .filter(earlier -> earlier.mailbox().equals(message.mailbox()))
                .map(earlier -> Duration.between(earlier.receivedAt(), message.receivedAt())
                        .abs())
                .toList();
        return LOOPS.entrySet().stream()
                .anyMatch(loop -> gaps.stream()
                                .filter(gap -> gap.compareTo(loop.getKey()) < 0)
                                .count()
                        >= loop.getValue());
    }
}
