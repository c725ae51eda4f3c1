package io.mailweir.process.facts;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Bundle;
import io.mailweir.core.derive.Round;
import io.mailweir.core.mailstore.Deliveries;
import io.mailweir.core.mailstore.Delivery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The messages' facts and flags as one round sees them: the store, with the round's own changes on top. */
final class MessageStates implements Round.Overlay {
    private final ReadTransaction snapshot;
    private final Map<Long, MessageState> known = new HashMap<>();
    private final Map<Long, List<Delivery>> deliveries = new HashMap<>();
    private final SortedMap<Long, MessageState> changed = new TreeMap<>();
    private final Map<Long, Flags> flagged = new HashMap<>();

    private MessageStates(ReadTransaction snapshot) {
        this.snapshot = snapshot;
    }

    static MessageStates of(Round round) {
        return round.overlay(MessageStates.class, () -> new MessageStates(round.snapshot()));
    }

    /** Reads some messages with their deliveries, and returns the ids of those that exist. */
    List<Long> load(List<Long> ids) {
        List<Long> unknown = ids.stream().filter(id -> !known.containsKey(id)).toList();
        FactTable.findAll(snapshot, unknown)
                .forEach(state -> known.put(state.message().id(), state));
        deliveries.putAll(Deliveries.of(snapshot, unknown));
        return ids.stream().distinct().filter(known::containsKey).toList();
    }

    /** Takes what was read from the store at this round's revision, and so saves reading it again. */
    void remember(MessageState stored, List<Delivery> itsDeliveries) {
        known.putIfAbsent(stored.message().id(), stored);
        deliveries.put(stored.message().id(), itsDeliveries);
    }

    MessageState get(long id) {
        if (!known.containsKey(id)) {
            load(List.of(id));
        }
        return requireNonNull(known.get(id));
    }

    /** The deliveries of a message that has been loaded. */
    List<Delivery> deliveries(long id) {
        return deliveries.getOrDefault(id, List.of());
    }

    void put(MessageState state) {
        long id = state.message().id();
        if (!get(id).flags().equals(state.flags())) {
            flagged.put(id, state.flags());
        }
        known.put(id, state);
        if (state.facts() != null) {
            changed.put(id, state);
        }
    }

    /** The facts of the first mail in a mailbox that has a Message-ID. */
    Bundle bundleOf(String mailbox, String messageId) {
        // Each changed mail may have lost that Message-ID, so the first that still has it is among one more than those.
        List<Long> stored = FactTable.withMessageId(snapshot, mailbox, messageId, changed.size() + 1);
        return Stream.concat(stored.stream(), changed.keySet().stream())
                .sorted()
                .map(this::get)
                .filter(state -> state.message().mailbox().equals(mailbox)
                        && messageId.equals(state.heading().messageId()))
                .findFirst()
                .map(MessageState::bundle)
                .orElse(Bundle.EMPTY);
    }

    @Override
    public void write(Transaction tx) {
        Flags.save(tx, flagged);
        FactTable.save(tx, changed.values());
    }
}
