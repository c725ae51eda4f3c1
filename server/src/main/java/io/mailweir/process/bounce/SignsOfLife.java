package io.mailweir.process.bounce;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Heading;
import io.mailweir.api.Kind;
import io.mailweir.api.Verdict;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Round;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.Address;
import io.mailweir.process.returnpath.Outgoing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The mail that shows that an address works: a report of delivery to it, or what a person writes from it or in answer to a mail to it. */
public final class SignsOfLife implements Round.Overlay {
    private record Sign(long messageId, Address address, Instant at) {}

    private final Transaction snapshot;
    private final Map<Long, List<Sign>> added = new HashMap<>();
    private final Map<Address, List<Sign>> addedByAddress = new HashMap<>();
    private final Set<Long> removed = new HashSet<>();

    private SignsOfLife(Transaction snapshot) {
        this.snapshot = snapshot;
    }

    public static SignsOfLife of(Round round) {
        return round.overlay(SignsOfLife.class, () -> new SignsOfLife(round.snapshot()));
    }

    /**
     * Notes those that a mail gives, if it gives any.
     *
     * @param answered the mail of ours that it answers or reports on
     */
    public void add(StoredMessage message, Heading heading, Verdict verdict, @Nullable Outgoing answered) {
        boolean byPerson = verdict.kind() == Kind.MESSAGE && !heading.automatic() && !heading.broadcast();
        if (!byPerson && verdict.kind() != Kind.DELIVERED) {
            return;
        }
        Stream<Address> named = byPerson
                ? Stream.of(Address.of(requireNonNullElse(heading.from(), "")))
                : verdict.recipients().stream().map(each -> Address.of(requireNonNullElse(each.address(), "")));
        List<Sign> signs = Stream.concat(named, Stream.ofNullable(answered).map(Outgoing::recipient))
                .filter(Address::isValid)
                .distinct()
                .map(address -> new Sign(message.id(), address, message.receivedAt()))
                .toList();
        added.put(message.id(), signs);
        signs.forEach(sign -> addedByAddress
                .computeIfAbsent(sign.address(), _ -> new ArrayList<>())
                .add(sign));
    }

    /** Takes back those of a mail that is read again or deleted. */
    public void remove(long messageId) {
        added.getOrDefault(messageId, List.of())
                .forEach(sign ->
                        requireNonNull(addedByAddress.get(sign.address())).remove(sign));
        added.remove(messageId);
        removed.add(messageId);
    }

    Optional<Instant> latest(Address address) {
        List<Sign> stored = snapshot.list(
                "SELECT message_id, received_at FROM signs_of_life WHERE address = ? ORDER BY received_at DESC LIMIT ?",
                row -> new Sign(row.number("message_id"), address, row.time("received_at")),
                address.text(),
                removed.size() + 1);
        return Stream.concat(
                        stored.stream().filter(sign -> !removed.contains(sign.messageId())),
                        addedByAddress.getOrDefault(address, List.of()).stream())
                .map(Sign::at)
                .max(Comparator.naturalOrder());
    }

    static void forget(Transaction tx, Address address) {
        tx.update("DELETE FROM signs_of_life WHERE address = ?", address.text());
    }

    @Override
    public void write(Transaction tx) {
        tx.updateEach("DELETE FROM signs_of_life WHERE message_id = ?", removed, id -> Transaction.values(id));
        tx.updateEach(
                "INSERT INTO signs_of_life (message_id, address, received_at) VALUES (?, ?, ?)",
                added.values().stream().flatMap(List::stream).toList(),
                sign -> Transaction.values(sign.messageId(), sign.address().text(), sign.at()));
    }
}
