package io.mailweir.process.folder;

import static java.util.Objects.requireNonNull;

import io.mailweir.api.Audience;
import io.mailweir.core.db.Table;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Round;
import io.mailweir.process.facts.Change;
import io.mailweir.process.facts.MessageState;
import io.mailweir.process.facts.Projection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts mail into its folder within a round. UIDs are given out inside the commit, so they only rise and need no lock of their own. */
public final class Placements implements Round.Overlay {
    public static final List<Table> TABLES = List.of(
            Table.derivedFromMail("placements"),
            Table.impersonal("folders", Table.Retention.KEPT),
            Table.impersonal("uid_validity", Table.Retention.KEPT));

    /** @param place null for a mail that is gone */
    private record Target(@Nullable Place place, boolean seen, boolean isNew) {}

    /** A folder while it is being changed. */
    private static final class Counters {
        long nextUid;
        final long version;
        long departures;
        long unseen;

        Counters(Place.State before) {
            nextUid = before.nextUid();
            version = before.version() + 1;
            departures = before.departures();
            unseen = before.unseen();
        }
    }

    private final SortedMap<Long, Target> targets = new TreeMap<>();

    private Placements() {}

    /** The {@link Projection} of messages into folders. */
    public static Consumer<Change> project(Round round, List<Change> batch) {
        return round.overlay(Placements.class, Placements::new)::take;
    }

    private void take(Change change) {
        MessageState before = change.before();
        MessageState after = change.after();
        Place place = after == null ? null : placeOf(after);
        boolean staysAsItIs = before != null
                && after != null
                && placeOf(before).equals(place)
                && before.flags().set().equals(after.flags().set());
        if (!staysAsItIs) {
            boolean seen = after != null && after.flags().seen();
            targets.merge(
                    change.message().id(),
                    new Target(place, seen, before == null),
                    (first, _) -> new Target(place, seen, first.isNew()));
        }
    }

    private static Place placeOf(MessageState state) {
        return new Place(
                state.message().mailbox(),
                Folder.of(
                        state.verdict().kind(),
                        state.audience() == Audience.BULK,
                        state.flags().shelf()));
    }

    @Override
    public void write(Transaction tx) {
        Map<Long, Place.Spot> before = Place.spots(
                tx,
                targets.keySet().stream()
                        .filter(id -> !requireNonNull(targets.get(id)).isNew())
                        .toList());
        Map<Place, Counters> folders = new HashMap<>();
        Function<Place, Counters> countersOf =
                place -> folders.computeIfAbsent(place, _ -> new Counters(place.state(tx)));
        List<@Nullable Object[]> rows = new ArrayList<>();
        targets.forEach((id, target) -> {
            Place.Spot old = before.get(id);
            Place place = target.place();
            boolean stays = old != null && old.place().equals(place);
            if (old != null) {
                Counters left = countersOf.apply(old.place());
                left.unseen -= old.seen() ? 0 : 1;
                left.departures += stays ? 0 : 1;
            }
            if (place != null) {
                Counters entered = countersOf.apply(place);
                entered.unseen += target.seen() ? 0 : 1;
                rows.add(Transaction.values(
                        place.mailbox(),
                        place.folder(),
                        old != null && stays ? old.uid() : entered.nextUid++,
                        id,
                        target.seen(),
                        stays ? entered.version : null));
            }
        });
        tx.updateIn("DELETE FROM placements WHERE message_id IN (?)", before.keySet());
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
