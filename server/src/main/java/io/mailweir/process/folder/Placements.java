package io.mailweir.process.folder;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Round;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts mail into its folder within a round. UIDs are given out inside the commit, so they only rise and need no lock of their own. */
public final class Placements implements Round.Overlay {
    /** @param place null for a mail that is gone */
    private record Wish(@Nullable Place place, boolean seen, boolean isNew) {}

    /** A folder while it is being changed. */
    private static final class Ledger {
        long nextUid;
        final long version;
        long departures;
        long unseen;

        Ledger(Place.State before) {
            nextUid = before.nextUid();
            version = before.version() + 1;
            departures = before.departures();
            unseen = before.unseen();
        }
    }

    private final SortedMap<Long, Wish> wishes = new TreeMap<>();

    private Placements() {}

    public static Placements of(Round round) {
        return round.overlay(Placements.class, Placements::new);
    }

    /** For a mail that is new, has moved, or has other flags. */
    public void put(long messageId, @Nullable Place place, boolean seen, boolean isNew) {
        wishes.merge(messageId, new Wish(place, seen, isNew), (first, _) -> new Wish(place, seen, first.isNew()));
    }

    @Override
    public void write(Transaction tx) {
        Map<Long, Place.Spot> before = Place.spots(
                tx,
                wishes.keySet().stream()
                        .filter(id -> !requireNonNull(wishes.get(id)).isNew())
                        .toList());
        Map<Place, Ledger> folders = new HashMap<>();
        Function<Place, Ledger> ledgerOf = place -> folders.computeIfAbsent(place, _ -> new Ledger(place.state(tx)));
        List<@Nullable Object[]> rows = new ArrayList<>();
        wishes.forEach((id, wish) -> {
            Place.Spot old = before.get(id);
            Place place = wish.place();
            boolean stays = old != null && old.place().equals(place);
            if (old != null) {
                Ledger left = ledgerOf.apply(old.place());
                left.unseen -= old.seen() ? 0 : 1;
                left.departures += stays ? 0 : 1;
            }
            if (place != null) {
                Ledger entered = ledgerOf.apply(place);
                entered.unseen += wish.seen() ? 0 : 1;
                rows.add(Transaction.values(
                        place.mailbox(),
                        place.folder(),
                        old != null && stays ? old.uid() : entered.nextUid++,
                        id,
                        wish.seen(),
                        stays ? entered.version : null));
            }
        });
        tx.updateEach("DELETE FROM placements WHERE message_id = ?", before.keySet(), id -> Transaction.values(id));
        tx.updateEach(
                "INSERT INTO placements (mailbox, folder, uid, message_id, seen, flagged_in) VALUES (?, ?, ?, ?, ?, ?)",
                rows,
                row -> row);
        tx.updateEach(
                """
INSERT INTO folders (mailbox, folder, next_uid, version, departures, unseen) VALUES (?, ?, ?, ?, ?, ?)
ON CONFLICT (mailbox, folder) DO UPDATE SET next_uid = excluded.next_uid, version = excluded.version,
    departures = excluded.departures, unseen = excluded.unseen
""",
                folders.entrySet(),
                each -> Transaction.values(
                        each.getKey().mailbox(),
                        each.getKey().folder(),
                        each.getValue().nextUid,
                        each.getValue().version,
                        each.getValue().departures,
                        each.getValue().unseen));
    }
}
