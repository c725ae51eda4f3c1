package io.mailweir.process.folder;

import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Row;
import io.mailweir.core.db.Transaction;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One folder of one mailbox, and what is asked of it. */
public record Place(String mailbox, Folder folder) {
    /**
     * How it stands.
     *
     * @param version rises with each change
     * @param departures how many mails have ever left it
     */
    public record State(long nextUid, long version, long departures, long unseen) {
        static final State EMPTY = new State(1, 0, 0, 0);

        public long total() {
            return nextUid - 1 - departures;
        }
    }

    /** Where a mail lies. */
    public record Spot(Place place, long uid, boolean seen) {}

    /** The same for every folder of a store, and another in a new store. */
    public static long uidValidity(ReadTransaction tx) {
        return tx.number("SELECT value AS n FROM uid_validity");
    }

    /** Tells mail programs to forget every UID that they know (RFC 3501 section 2.3.1.1). */
    public static void invalidateUids(Transaction tx, Instant now) {
        tx.update("UPDATE uid_validity SET value = ?", Math.max(uidValidity(tx) + 1, now.getEpochSecond()));
    }

    public State state(ReadTransaction tx) {
        return tx.first("SELECT * FROM folders WHERE mailbox = ? AND folder = ?", Place::state, mailbox, folder)
                .orElse(State.EMPTY);
    }

    /** The state of each folder that has ever held mail. */
    public static Map<Place, State> states(ReadTransaction tx) {
        return tx.map("SELECT * FROM folders", row -> Map.entry(of(row), state(row)));
    }

    /** The UIDs from one and below another, in order. They come in one text, since a row for each takes five times as long. */
    public long[] uids(ReadTransaction tx, long from, long below) {
        String all = tx.list(
                        "SELECT coalesce(string_agg(CAST(uid AS TEXT), ' '), '') AS uids FROM placements WHERE mailbox = ? AND folder = ? AND uid >= ? AND uid < ?",
                        row -> row.text("uids"),
                        mailbox,
                        folder,
                        from,
                        below)
                .getFirst();
        return all.isEmpty()
                ? new long[0]
                : Stream.of(all.split(" ")).mapToLong(Long::parseLong).sorted().toArray();
    }

    /** The UIDs of the mail whose flags have changed after one version and up to another. */
    public List<Long> flagged(ReadTransaction tx, long after, long upTo) {
        return tx.list(
                "SELECT uid FROM placements WHERE mailbox = ? AND folder = ? AND flagged_in > ? AND flagged_in <= ?",
                row -> row.number("uid"),
                mailbox,
                folder,
                after,
                upTo);
    }

    public Optional<Long> firstUnseen(ReadTransaction tx) {
        return tx.first(
                "SELECT uid FROM placements WHERE mailbox = ? AND folder = ? AND NOT seen ORDER BY uid LIMIT 1",
                row -> row.number("uid"),
                mailbox,
                folder);
    }

    /** By the ids of those among some mails that lie anywhere. */
    public static Map<Long, Spot> spots(ReadTransaction tx, List<Long> messageIds) {
        return tx.mapIn(
                "SELECT * FROM placements WHERE message_id IN (?)",
                row -> Map.entry(row.number("message_id"), new Spot(of(row), row.number("uid"), row.flag("seen"))),
                messageIds);
    }

    private static Place of(Row row) throws SQLException {
        return new Place(row.text("mailbox"), row.term("folder", Folder.class));
    }

    private static State state(Row row) throws SQLException {
        return new State(row.number("next_uid"), row.number("version"), row.number("departures"), row.number("unseen"));
    }
}
