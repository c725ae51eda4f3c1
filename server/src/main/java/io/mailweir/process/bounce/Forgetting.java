package io.mailweir.process.bounce;

import io.mailweir.api.Recipient;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Round;
import io.mailweir.process.Address;
import java.time.Instant;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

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
    public static void moveBounces(Round round, String hash, long heir) {
        Ledger ledger = Ledger.of(round);
        ledger.from(hash).forEach(bounce -> ledger.replace(bounce, bounce.from(heir, bounce.details())));
    }

    /** Lets the bounces of an erased person's mail stand without it, and without words that name the person. */
    static void detach(Ledger ledger, Bounce bounce, Address erased) {
        Recipient told = bounce.details();
        UnaryOperator<@Nullable String> cleared = text -> text == null
                        || erased.mentions().matcher(text).find()
                        || Address.of(text).equals(erased)
                ? null
                : text;
        ledger.replace(
                bounce,
                bounce.from(
                        null,
                        new Recipient(
                                told.address(),
                                cleared.apply(told.finalAddress()),
                                told.status(),
                                told.smtpCode(),
                                told.reason(),
                                cleared.apply(told.diagnostic()),
                                told.rule())));
    }
}
