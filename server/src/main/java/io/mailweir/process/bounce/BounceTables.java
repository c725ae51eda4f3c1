package io.mailweir.process.bounce;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Kind;
import io.mailweir.api.Reason;
import io.mailweir.api.Recipient;
import io.mailweir.core.db.Row;
import io.mailweir.core.db.Transaction;
import io.mailweir.process.Address;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The SQL of bounces, addresses and decisions. */
final class BounceTables {
    private BounceTables() {}

    /** The standings of those addresses that are known. */
    static List<Standing> standings(Transaction tx, List<Address> addresses) {
        return tx.listIn(
                """
                SELECT a.*, source, received_at, message_id, command_id, kind, scoring, announced,
                       final_address, status, smtp_code, reason, diagnostic, rule
                FROM addresses a LEFT JOIN bounces b ON b.address = a.address AND b.source = a.last_bounce
                WHERE a.address IN (?)
                """,
                BounceTables::standing,
                addresses.stream().map(Address::text).toList());
    }

    static Standing standing(Transaction tx, Address address) {
        return standings(tx, List.of(address)).stream().findFirst().orElseGet(() -> Standing.unknown(address));
    }

    private static Standing standing(Row row) throws SQLException {
        Instant disabledAt = row.timeOrNull("disabled_at");
        return new Standing(
                new Address(row.text("address")),
                new BounceScore(row.integer("score"), row.timeOrNull("rose_at")),
                row.timeOrNull("reset_at"),
                disabledAt == null
                        ? null
                        : new Standing.Disabling(disabledAt, row.term("disabled_reason", DisabledReason.class)),
                row.textOrNull("source") == null ? null : bounce(row),
                row.number("revision"));
    }

    static List<Address> disabled(Transaction tx, String after, int limit) {
        return tx.list(
                "SELECT address FROM addresses WHERE disabled_at IS NOT NULL AND address > ? ORDER BY address LIMIT ?",
                row -> new Address(row.text("address")),
                after,
                limit);
    }

    static long countDisabled(Transaction tx) {
        return tx.number("SELECT count(*) AS n FROM addresses WHERE disabled_at IS NOT NULL");
    }

    static void save(Transaction tx, Collection<Standing> standings) {
        tx.updateEach("""
                INSERT INTO addresses (address, score, rose_at, reset_at, disabled_at, disabled_reason, last_bounce, revision)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (address) DO UPDATE SET
                    score = excluded.score, rose_at = excluded.rose_at, reset_at = excluded.reset_at,
                    disabled_at = excluded.disabled_at, disabled_reason = excluded.disabled_reason,
                    last_bounce = excluded.last_bounce, revision = excluded.revision
                """, standings, standing -> {
            Standing.Disabling disabling = standing.disabling();
            Bounce last = standing.lastBounce();
            return Transaction.values(
                    standing.address().text(),
                    standing.score().value(),
                    standing.score().roseAt(),
                    standing.resetAt(),
                    disabling == null ? null : disabling.at(),
                    disabling == null ? null : disabling.reason(),
                    last == null ? null : last.source(),
                    standing.revision());
        });
    }

    static Optional<Bounce> find(Transaction tx, Address address, String source) {
        return tx.first(
                "SELECT * FROM bounces WHERE address = ? AND source = ?", BounceTables::bounce, address.text(), source);
    }

    /** In the order of {@link Bounce#supersedes}. */
    static List<Bounce> mostTelling(Transaction tx, Address address, int limit) {
        return tx.list(
                "SELECT * FROM bounces WHERE address = ? ORDER BY kind = 'bounce' DESC, received_at DESC, source DESC LIMIT ?",
                BounceTables::bounce,
                address.text(),
                limit);
    }

    static long countDisputed(Transaction tx, Instant since) {
        return tx.number(
                "SELECT count(DISTINCT address) AS n FROM address_decisions WHERE type = ? AND decided_at >= ?",
                Decision.Type.DISPUTED,
                since);
    }

    static List<Bounce> scoringSince(Transaction tx, Address address, @Nullable Instant resetAt) {
        return tx.list(
                "SELECT * FROM bounces WHERE address = ? AND received_at > ? AND scoring",
                BounceTables::bounce,
                address.text(),
                requireNonNullElse(resetAt, Instant.EPOCH));
    }

    static List<Bounce> latestBounces(Transaction tx, Address address, int limit) {
        return tx.list(
                "SELECT * FROM bounces WHERE address = ? ORDER BY received_at DESC LIMIT ?",
                BounceTables::bounce,
                address.text(),
                limit);
    }

    private static Bounce bounce(Row row) throws SQLException {
        String address = row.text("address");
        Long code = row.numberOrNull("smtp_code");
        return new Bounce(
                new Address(address),
                row.text("source"),
                row.time("received_at"),
                row.numberOrNull("message_id"),
                row.numberOrNull("command_id"),
                row.term("kind", Kind.class),
                row.flag("scoring"),
                row.flag("announced"),
                new Recipient(
                        address,
                        row.textOrNull("final_address"),
                        row.textOrNull("status"),
                        code == null ? null : code.intValue(),
                        row.term("reason", Reason.class),
                        row.textOrNull("diagnostic"),
                        row.textOrNull("rule")));
    }

    static void removeBounces(Transaction tx, Collection<Bounce> bounces) {
        tx.updateEach(
                "DELETE FROM bounces WHERE address = ? AND source = ?",
                bounces,
                bounce -> Transaction.values(bounce.address().text(), bounce.source()));
    }

    static void addBounces(Transaction tx, Collection<Bounce> bounces) {
        tx.updateEach("""
                INSERT INTO bounces (address, source, received_at, message_id, command_id, kind, scoring, announced,
                                     final_address, status, smtp_code, reason, diagnostic, rule)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                """, bounces, bounce -> {
            Recipient details = bounce.details();
            return Transaction.values(
                    bounce.address().text(),
                    bounce.source(),
                    bounce.receivedAt(),
                    bounce.messageId(),
                    bounce.commandId(),
                    bounce.kind(),
                    bounce.scoring(),
                    bounce.announced(),
                    details.finalAddress(),
                    details.status(),
                    details.smtpCode(),
                    details.reason(),
                    details.diagnostic(),
                    details.rule());
        });
    }

    static List<Decision> latestDecisions(Transaction tx, Address address, int limit) {
        return tx.list(
                "SELECT * FROM address_decisions WHERE address = ? ORDER BY revision DESC LIMIT ?",
                row -> new Decision(
                        address,
                        row.number("revision"),
                        row.time("decided_at"),
                        row.term("type", Decision.Type.class),
                        row.textOrNull("reason") == null ? null : row.term("reason", DisabledReason.class)),
                address.text(),
                limit);
    }

    static void addDecisions(Transaction tx, List<Decision> decisions) {
        tx.updateEach(
                "INSERT INTO address_decisions (address, revision, decided_at, type, reason) VALUES (?, ?, ?, ?, ?)",
                decisions,
                decision -> Transaction.values(
                        decision.address().text(),
                        decision.revision(),
                        decision.at(),
                        decision.type(),
                        decision.reason()));
    }
}
