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
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SQL of bounces. */
final class BounceTable {
    private BounceTable() {}

    static Optional<Bounce> find(Transaction tx, Address address, String source) {
        return tx.first(
                "SELECT * FROM bounces WHERE address = ? AND source = ?", BounceTable::bounce, address.text(), source);
    }

    /** Also where the mail has gone with someone else's erasure. */
    static Optional<Bounce> findHeld(Transaction tx, long messageId, Address address) {
        return tx.first(
                "SELECT * FROM bounces WHERE held AND message_id = ? AND address = ?",
                BounceTable::bounce,
                messageId,
                address.text());
    }

    static List<Bounce> from(Transaction tx, String source) {
        return tx.list("SELECT * FROM bounces WHERE source = ?", BounceTable::bounce, source);
    }

    /** In the order of {@link Bounce#supersedes}. */
    static List<Bounce> mostTelling(Transaction tx, Address address, int limit) {
        return tx.list(
                "SELECT * FROM bounces WHERE address = ? ORDER BY held, kind = 'delay', received_at DESC, source DESC LIMIT ?",
                BounceTable::bounce,
                address.text(),
                limit);
    }

    static List<Bounce> scoringSince(Transaction tx, Address address, @Nullable Instant resetAt) {
        return tx.list(
                "SELECT * FROM bounces WHERE address = ? AND received_at > ? AND scoring AND NOT held",
                BounceTable::bounce,
                address.text(),
                requireNonNullElse(resetAt, Instant.EPOCH));
    }

    /** The first that score and pass a filter, from a time on. */
    static List<Bounce> firstScoring(Transaction tx, Address address, Instant from, BounceFilter filter, long limit) {
        return tx.list(
                "SELECT * FROM bounces WHERE address = ? AND received_at >= ? AND scoring AND NOT held" + filter.sql()
                        + " ORDER BY received_at LIMIT ?",
                BounceTable::bounce,
                address.text(),
                from,
                limit);
    }

    static List<Bounce> latest(Transaction tx, Address address, int limit) {
        return tx.list(
                "SELECT * FROM bounces WHERE address = ? ORDER BY received_at DESC LIMIT ?",
                BounceTable::bounce,
                address.text(),
                limit);
    }

    /** Those after one, by their mail and then their address, both falling. */
    static List<Bounce> held(Transaction tx, long messageId, String address, int limit) {
        return tx.list(
                "SELECT * FROM bounces WHERE held AND (message_id, address) < (?, ?) ORDER BY message_id DESC, address DESC LIMIT ?",
                BounceTable::bounce,
                messageId,
                address,
                limit);
    }

    /** Whether each of the latest bounces that came live and by mail is held. */
    static List<Boolean> latestAreHeld(Transaction tx, Instant since, int limit) {
        return tx.list("""
                SELECT held FROM (SELECT * FROM bounces WHERE received_at > ? ORDER BY received_at DESC LIMIT ?) latest
                WHERE announced AND message_id IS NOT NULL AND kind <> 'complaint'
                """, row -> row.flag("held"), since, limit);
    }

    /** Those after one, by their time, address and source, all falling. */
    static List<Bounce> failures(
            Transaction tx,
            @Nullable Reason reason,
            @Nullable String domain,
            Instant since,
            Instant at,
            String address,
            String source,
            int limit) {
        return tx.list(
                "SELECT * FROM bounces WHERE kind = 'bounce' AND NOT held AND received_at >= ? AND (received_at, address, source) < (?, ?, ?)"
                        + (reason == null ? "" : " AND reason = ?") + (domain == null ? "" : " AND domain = ?")
                        + " ORDER BY received_at DESC, address DESC, source DESC LIMIT " + limit,
                BounceTable::bounce,
                Stream.of(since, at, address, source, reason, domain)
                        .filter(Objects::nonNull)
                        .toArray());
    }

    static long countHeld(Transaction tx) {
        return tx.number("SELECT count(*) AS n FROM bounces WHERE held");
    }

    static Bounce bounce(Row row) throws SQLException {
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
                new Proof(
                        row.term("evidence", Evidence.class),
                        row.flag("held"),
                        row.flag("may_disable"),
                        row.flag("probe"),
                        row.textOrNull("context")),
                new Recipient(
                        address,
                        row.textOrNull("final_address"),
                        row.textOrNull("status"),
                        code == null ? null : code.intValue(),
                        row.term("reason", Reason.class),
                        row.textOrNull("diagnostic"),
                        row.textOrNull("rule")));
    }

    static void remove(Transaction tx, Collection<Bounce> bounces) {
        tx.updateEach(
                "DELETE FROM bounces WHERE address = ? AND source = ?",
                bounces,
                bounce -> Transaction.values(bounce.address().text(), bounce.source()));
    }

    static void add(Transaction tx, Collection<Bounce> bounces) {
        tx.updateEach("""
                INSERT INTO bounces (address, source, received_at, message_id, command_id, kind, scoring, announced, evidence,
                                     held, may_disable, probe, context, final_address, status, smtp_code, reason, diagnostic, rule, domain)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                """, bounces, BounceTable::row);
    }

    private static @Nullable Object[] row(Bounce bounce) {
        Proof proof = bounce.proof();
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
                proof.evidence(),
                proof.held(),
                proof.mayDisable(),
                proof.probe(),
                proof.context(),
                details.finalAddress(),
                details.status(),
                details.smtpCode(),
                details.reason(),
                details.diagnostic(),
                details.rule(),
                bounce.address().domain());
    }
}
