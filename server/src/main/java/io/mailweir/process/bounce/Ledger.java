package io.mailweir.process.bounce;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Kind;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Round;
import io.mailweir.process.Address;
import io.mailweir.process.tally.Tallies;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The bounces, addresses and decisions as one round sees them: the store, with the round's own changes on top. */
final class Ledger implements Round.Overlay {

    private final Transaction snapshot;
    private final Map<Address, Standing> known = new HashMap<>();
    private final Map<Address, Standing> changed = new LinkedHashMap<>();
    /** By address, and then by source. */
    private final Map<Address, Map<String, Bounce>> added = new LinkedHashMap<>();

    private final Map<Address, Map<String, Bounce>> removed = new HashMap<>();
    private final List<Decision> decisions = new ArrayList<>();

    private final Tallies tallies;

    private Ledger(Transaction snapshot, Tallies tallies) {
        this.tallies = tallies;
        this.snapshot = snapshot;
    }

    static Ledger of(Round round) {
        Tallies tallies = Tallies.of(round);
        return round.overlay(Ledger.class, () -> new Ledger(round.snapshot(), tallies));
    }

    Standing standing(Address address) {
        return known.computeIfAbsent(
                address,
                _ -> AddressTable.findAll(snapshot, List.of(address)).stream()
                        .findFirst()
                        .orElseGet(() -> Standing.unknown(address, AddressTable.revisionFloor(snapshot))));
    }

    void put(Standing standing) {
        known.put(standing.address(), standing);
        changed.put(standing.address(), standing);
    }

    Optional<Bounce> find(Address address, String source) {
        return Optional.ofNullable(addedFor(address).get(source))
                .or(() -> BounceTable.find(snapshot, address, source).filter(this::stands));
    }

    /** Those that one mail has brought. */
    List<Bounce> from(String source) {
        return Stream.concat(
                        BounceTable.from(snapshot, source).stream().filter(this::stands),
                        added.values().stream().flatMap(bySource -> Stream.ofNullable(bySource.get(source))))
                .toList();
    }

    void add(Bounce bounce) {
        addedFor(bounce.address()).put(bounce.source(), bounce);
        count(bounce, 1);
    }

    void remove(Bounce bounce) {
        addedFor(bounce.address()).remove(bounce.source());
        removedFor(bounce.address()).put(bounce.source(), bounce);
        count(bounce, -1);
    }

    void replace(Bounce before, Bounce after) {
        remove(before);
        add(after);
    }

    private void count(Bounce bounce, int change) {
        if (bounce.kind() == Kind.BOUNCE && !bounce.proof().held()) {
            tallies.add(
                    Tallies.Series.REASON,
                    bounce.receivedAt(),
                    bounce.details().reason().id(),
                    0,
                    change);
            tallies.add(
                    Tallies.Series.DOMAIN,
                    bounce.receivedAt(),
                    bounce.details().blame().id() + " " + bounce.address().domain(),
                    0,
                    change);
        }
    }

    private boolean stands(Bounce stored) {
        return !removedFor(stored.address()).containsKey(stored.source());
    }

    @Nullable
    Bounce mostTelling(Address address) {
        return Stream.concat(
                        BounceTable.mostTelling(
                                        snapshot, address, removedFor(address).size() + 1)
                                .stream()
                                .filter(this::stands),
                        addedFor(address).values().stream())
                .reduce((one, other) -> other.supersedes(one) ? other : one)
                .orElse(null);
    }

    void add(Decision decision) {
        decisions.add(decision);
    }

    /** The bounces that take part in an address's score, in order of receipt. */
    List<Bounce> counting(Standing standing) {
        return Stream.concat(
                        BounceTable.scoringSince(snapshot, standing.address(), standing.resetAt()).stream()
                                .filter(this::stands),
                        addedFor(standing.address()).values().stream())
                .filter(standing::counts)
                .sorted(Comparator.comparing(Bounce::receivedAt))
                .toList();
    }

    /** When the first of those that pass a filter were received, from a time on. */
    List<Instant> firstTimes(Standing standing, Instant from, BounceFilter filter, int limit) {
        Instant afterReset =
                requireNonNullElse(standing.resetAt(), Instant.EPOCH).plus(1, ChronoUnit.MICROS);
        Instant start = Collections.max(List.of(from, afterReset));
        return Stream.concat(
                        BounceTable.firstScoring(
                                        snapshot,
                                        standing.address(),
                                        start,
                                        filter,
                                        (long) limit
                                                + removedFor(standing.address()).size())
                                .stream()
                                .filter(this::stands),
                        addedFor(standing.address()).values().stream()
                                .filter(bounce -> bounce.raisesScore() && filter.passes(bounce)))
                .map(Bounce::receivedAt)
                .filter(time -> !time.isBefore(start))
                .sorted()
                .limit(limit)
                .toList();
    }

    private Map<String, Bounce> addedFor(Address address) {
        return added.computeIfAbsent(address, _ -> new LinkedHashMap<>());
    }

    private Map<String, Bounce> removedFor(Address address) {
        return removed.computeIfAbsent(address, _ -> new HashMap<>());
    }

    private static List<Bounce> all(Map<Address, Map<String, Bounce>> bounces) {
        return bounces.values().stream()
                .flatMap(bySource -> bySource.values().stream())
                .toList();
    }

    @Override
    public void write(Transaction tx) {
        BounceTable.remove(tx, all(removed));
        BounceTable.add(tx, all(added));
        AddressTable.save(tx, changed.values());
        AddressTable.addDecisions(tx, decisions);
    }
}
