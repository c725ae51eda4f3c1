package io.mailweir.process.address;

import io.mailweir.core.Json;
import io.mailweir.core.db.Cursors;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Row;
import io.mailweir.core.db.Table;
import io.mailweir.core.db.Transaction;
import io.mailweir.process.Address;
import io.mailweir.process.address.Standing.Restriction;
import io.mailweir.process.bounce.Bounce;
import io.mailweir.process.bounce.BounceTable;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SQL of addresses and of their decisions. */
public final class AddressTable {
    public static final List<Table> TABLES = List.of(
            new Table(
                    "addresses",
                    Table.Export.INCLUDED,
                    Table.Retention.KEPT,
                    new Table.GoesWithAddress("address"),
                    Table.quotesInText("disabled_note", "address")),
            new Table(
                    "address_decisions",
                    Table.Export.INCLUDED,
                    Table.Retention.KEPT,
                    new Table.GoesWithAddress("address"),
                    Table.quotesInText("note", "address", "revision")),
            new Table(
                    "suppressions",
                    Table.Export.INCLUDED,
                    Table.Retention.KEPT,
                    new Table.ByOwner("it gains the keyed hash of a person who is to get no more mail")),
            Table.impersonal("suppression_key", Table.Retention.KEPT),
            Table.impersonal("breaker", Table.Retention.KEPT),
            Table.impersonal("breaker_counts", Table.Retention.TRANSIENT));

    private static final String SELECT = """
            SELECT a.*, source, received_at, message_id, command_id, kind, scoring, announced, evidence, held, may_disable,
                   probe, context, final_address, status, smtp_code, reason, diagnostic, rule, past,
                provider, stream, campaign, one_of_several, sender_doubt, receiver
            FROM addresses a LEFT JOIN bounces b ON b.address = a.address AND b.source = a.last_bounce
            """;

    private static final String REVISION_FLOOR = "erased revision";

    private AddressTable() {}

    /** The standings of those addresses that are known. */
    static List<Standing> findAll(ReadTransaction tx, List<Address> addresses) {
        List<Standing> found = new ArrayList<>(tx.listIn(
                SELECT + "WHERE a.address IN (?)",
                AddressTable::standing,
                addresses.stream().map(Address::text).sorted().toList()));
        if (found.size() < addresses.size()) {
            found.addAll(Suppressions.among(tx, addresses));
        }
        return found;
    }

    static Standing find(ReadTransaction tx, Address address) {
        return findAll(tx, List.of(address)).stream().findFirst().orElseGet(() -> Standing.unknown(address));
    }

    /** Those of the addresses that are known. It is quicker than {@link #findAll}, which reads their last bounces too. */
    static Map<Address, Restriction> restrictions(ReadTransaction tx, List<Address> addresses) {
        Map<Address, Restriction> found = new HashMap<>(tx.mapIn(
                "SELECT address, disabled_reason, unsubscribed FROM addresses WHERE address IN (?)",
                row -> Map.entry(new Address(row.text("address")), restriction(row)),
                addresses.stream().map(Address::text).toList()));
        List<Address> withoutRow = addresses.stream()
                .filter(address -> !found.containsKey(address))
                .toList();
        if (!withoutRow.isEmpty()) {
            Suppressions.among(tx, withoutRow).forEach(erased -> found.put(erased.address(), erased.restriction()));
        }
        return found;
    }

    /** Postfix waits for this at each recipient, so it has a query of its own. */
    static Restriction restriction(ReadTransaction tx, Address address) {
        return tx.first(
                        "SELECT disabled_reason, unsubscribed FROM addresses WHERE address = ?",
                        AddressTable::restriction,
                        address.text())
                .or(() -> Suppressions.among(tx, List.of(address)).stream()
                        .findAny()
                        .map(Standing::restriction))
                .orElse(Restriction.NONE);
    }

    private static Restriction restriction(Row row) throws SQLException {
        return new Restriction(row.termOrNull("disabled_reason", DisabledReason.class), streams(row));
    }

    static Optional<DisabledReason> reason(ReadTransaction tx, Address address) {
        return Optional.ofNullable(restriction(tx, address).reason());
    }

    static List<Standing> page(ReadTransaction tx, AddressFilter filter, Instant now, String after, int limit) {
        return tx.list(
                SELECT + "WHERE " + filter.sql() + " AND a.address > ? ORDER BY a.address LIMIT ?",
                AddressTable::standing,
                Stream.concat(filter.arguments(now), Stream.of(after, limit)).toArray());
    }

    static long count(ReadTransaction tx, AddressFilter filter, Instant now) {
        return tx.number(
                "SELECT count(*) AS n FROM addresses a WHERE " + filter.sql(),
                filter.arguments(now).toArray());
    }

    /** Those that are disabled, or have left some stream. */
    static List<Standing> restricted(ReadTransaction tx, String after, int limit) {
        return tx.list(
                SELECT
                        + "WHERE (disabled_at IS NOT NULL OR unsubscribed IS NOT NULL) AND a.address > ? ORDER BY a.address LIMIT ?",
                AddressTable::standing,
                after,
                limit);
    }

    static long countUnconfirmed(ReadTransaction tx, Instant now) {
        return tx.number("SELECT count(*) AS n FROM addresses WHERE unconfirmed_until > ?", now);
    }

    private static Standing standing(Row row) throws SQLException {
        Instant disabledAt = row.timeOrNull("disabled_at");
        return new Standing(
                new Address(row.text("address")),
                new BounceScore(row.integer("score"), row.timeOrNull("rose_at")),
                row.timeOrNull("reset_at"),
                disabledAt == null
                        ? null
                        : new Disabling(
                                disabledAt,
                                row.term("disabled_reason", DisabledReason.class),
                                row.textOrNull("disabled_note"),
                                row.integer("probes"),
                                row.time("probed_at")),
                row.timeOrNull("waiting_since"),
                row.timeOrNull("unconfirmed_until"),
                row.textOrNull("source") == null ? null : BounceTable.bounce(row),
                streams(row),
                row.number("revision"));
    }

    private static Set<String> streams(Row row) throws SQLException {
        String json = row.textOrNull("unsubscribed");
        return json == null ? Set.of() : Set.of(Json.read(json, String[].class));
    }

    static List<Probe> dueProbes(ReadTransaction tx, int number, Instant lastBefore, int skip, int limit) {
        return tx.list(
                """
                SELECT address, disabled_at FROM addresses WHERE disabled_reason = 'bounces' AND probes = ? AND probed_at <= ?
                AND coalesce(unsubscribed, '') NOT LIKE '%"*"%'
                ORDER BY probed_at LIMIT ? OFFSET ?
                """,
                row -> new Probe(row.text("address"), row.time("disabled_at"), number),
                number - 1,
                lastBefore,
                limit,
                skip);
    }

    static long countDisabled(ReadTransaction tx) {
        return tx.number("SELECT count(*) AS n FROM addresses WHERE disabled_at IS NOT NULL");
    }

    static long countWaiting(ReadTransaction tx) {
        return tx.number("SELECT count(*) AS n FROM addresses WHERE waiting_since IS NOT NULL");
    }

    static boolean isLastBounceOfDisabled(ReadTransaction tx, String source) {
        return tx.exists("""
                SELECT 1 FROM bounces b JOIN addresses a ON a.address = b.address AND a.last_bounce = b.source
                WHERE b.source = ? AND a.disabled_at IS NOT NULL LIMIT 1
                """, source);
    }

    static void remove(Transaction tx, Address address, long revision) {
        tx.update("DELETE FROM addresses WHERE address = ?", address.text());
        tx.update("DELETE FROM address_decisions WHERE address = ?", address.text());
        long floor = revisionFloor(tx);
        Cursors.advance(tx, REVISION_FLOOR, floor, Math.max(floor, revision));
    }

    static void raiseRevisions(Transaction tx, long by) {
        tx.update("UPDATE addresses SET revision = revision + ?", by);
        tx.update("UPDATE suppressions SET revision = revision + ?", by);
        long floor = revisionFloor(tx);
        Cursors.advance(tx, REVISION_FLOOR, floor, floor + by);
    }

    /** The highest revision that an address without a row may have had, before an erasure or a restore. */
    static long revisionFloor(ReadTransaction tx) {
        return Cursors.position(tx, REVISION_FLOOR);
    }

    static void save(Transaction tx, Collection<Standing> standings) {
        if (standings.isEmpty()) {
            return;
        }
        Suppressions.remove(tx, standings.stream().map(Standing::address).toList());
        tx.updateEach("""
                INSERT INTO addresses (address, score, rose_at, reset_at, disabled_at, disabled_reason, disabled_note, probes,
                                       probed_at, waiting_since, unconfirmed_until, last_bounce, unsubscribed, revision)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (address) DO UPDATE SET score = excluded.score, rose_at = excluded.rose_at,
                    reset_at = excluded.reset_at, disabled_at = excluded.disabled_at,
                    disabled_reason = excluded.disabled_reason, disabled_note = excluded.disabled_note,
                    probes = excluded.probes, probed_at = excluded.probed_at, waiting_since = excluded.waiting_since,
                    unconfirmed_until = excluded.unconfirmed_until, last_bounce = excluded.last_bounce, unsubscribed = excluded.unsubscribed, revision = excluded.revision
                """, standings, AddressTable::row);
    }

    private static @Nullable Object[] row(Standing standing) {
        Disabling disabling = standing.disabling();
        Bounce last = standing.lastBounce();
        return Transaction.values(
                standing.address().text(),
                standing.score().value(),
                standing.score().roseAt(),
                standing.resetAt(),
                disabling == null ? null : disabling.at(),
                standing.reason(),
                disabling == null ? null : disabling.note(),
                disabling == null ? 0 : disabling.probes(),
                disabling == null ? null : disabling.probedAt(),
                standing.waitingSince(),
                standing.unconfirmedUntil(),
                last == null ? null : last.key(),
                standing.unsubscribed().isEmpty() ? null : Json.write(new TreeSet<>(standing.unsubscribed())),
                standing.revision());
    }

    static long countDisputed(ReadTransaction tx, Instant since) {
        return tx.number(
                "SELECT count(DISTINCT address) AS n FROM address_decisions WHERE type = ? AND decided_at >= ?",
                Decision.Type.DISPUTED,
                since);
    }

    static List<Decision> latestDecisions(ReadTransaction tx, Address address, int limit) {
        return tx.list(
                "SELECT * FROM address_decisions WHERE address = ? ORDER BY revision DESC LIMIT ?",
                row -> new Decision(
                        address,
                        row.number("revision"),
                        row.time("decided_at"),
                        row.term("type", Decision.Type.class),
                        row.termOrNull("reason", DisabledReason.class),
                        row.textOrNull("note")),
                address.text(),
                limit);
    }

    static void addDecisions(Transaction tx, List<Decision> decisions) {
        tx.updateEach(
                "INSERT INTO address_decisions (address, revision, decided_at, type, reason, note) VALUES (?, ?, ?, ?, ?, ?)",
                decisions,
                decision -> Transaction.values(
                        decision.address().text(),
                        decision.revision(),
                        decision.at(),
                        decision.type(),
                        decision.reason(),
                        decision.note()));
    }
}
