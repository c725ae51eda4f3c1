package io.mailweir.process.bounce;

import io.mailweir.core.db.Redaction;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Round;
import io.mailweir.process.Address;
import java.time.Instant;

/** Takes bounces and addresses out of the store, for deletion and erasure. It runs inside a round's commit. */
public final class Forgetting {
    private Forgetting() {}

    /** Removes all about an address. Its revisions go on above the old ones, or a subscriber would take new events for stale. */
    public static void address(Round round, Address address, boolean suppress, Instant now) {
        Transaction tx = round.snapshot();
        long revision = AddressTable.find(tx, address).revision();
        BounceTable.latest(tx, address, Integer.MAX_VALUE).forEach(Ledger.of(round)::remove);
        AddressTable.remove(tx, address, revision);
        SignsOfLife.forget(tx, address);
        if (suppress) {
            Suppressions.add(tx, address, revision, now);
        }
    }

    /** Gives the bounces of a mail that is gone to its copy in another mailbox. */
    public static void moveBounces(Transaction tx, String hash, long heir) {
        tx.update("UPDATE bounces SET message_id = ? WHERE source = ?", heir, hash);
    }

    /** Lets the bounces of an erased person's mail stand without it. One that is held keeps the mail's id, by which it is released. */
    public static void detachBounces(Transaction tx, String hash) {
        tx.update("UPDATE bounces SET message_id = NULL WHERE source = ? AND NOT held", hash);
    }

    /** Takes an erased person out of what is noted about others. */
    public static void redact(Redaction redaction) {
        redaction.inText("addresses", "disabled_note", "address");
        redaction.inText("address_decisions", "note", "address", "revision");
        redaction.inText("bounces", "diagnostic", "address", "source");
        redaction.inText("bounces", "final_address", "address", "source");
        redaction.inJson("bounces", "context", "address", "source");
    }
}
