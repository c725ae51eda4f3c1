package io.mailweir.process.bounce;

import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Round;
import io.mailweir.process.Address;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The bounces, addresses and decisions as one round sees them: the store, with the round's own changes on top. */
final class Ledger implements Round.Overlay {
    private record Key(Address address, String source) {}

    private final Transaction snapshot;
    private final Map<Address, Standing> changed = new LinkedHashMap<>();
    private final Map<Key, Bounce> added = new LinkedHashMap<>();
    private final List<Decision> decisions = new ArrayList<>();

    private Ledger(Transaction snapshot) {
        this.snapshot = snapshot;
    }

    static Ledger of(Round round) {
        return round.overlay(Ledger.class, () -> new Ledger(round.snapshot()));
    }

    Standing standing(Address address) {
        Standing standing = changed.get(address);
        return standing != null ? standing : BounceTables.standing(snapshot, address);
    }

    void put(Standing standing) {
        changed.put(standing.address(), standing);
    }

    /** Returns false for a bounce that is known already. */
    boolean add(Bounce bounce) {
        return !BounceTables.contains(snapshot, bounce)
                && added.putIfAbsent(new Key(bounce.address(), bounce.source()), bounce) == null;
    }

    void add(Decision decision) {
        decisions.add(decision);
    }

    /** The bounces that take part in an address's score, in order of receipt. */
    List<Bounce> counting(Standing standing) {
        return Stream.concat(
                        BounceTables.scoringSince(snapshot, standing.address(), standing.resetAt()).stream(),
                        added.values().stream())
                .filter(bounce -> bounce.address().equals(standing.address()) && standing.counts(bounce))
                .sorted(Comparator.comparing(Bounce::receivedAt))
                .toList();
    }

    @Override
    public void write(Transaction tx) {
        BounceTables.addBounces(tx, added.values());
        BounceTables.save(tx, changed.values());
        BounceTables.addDecisions(tx, decisions);
    }
}
