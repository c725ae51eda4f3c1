package io.mailweir.process.folder;

import io.mailweir.api.Audience;
import io.mailweir.api.Kind;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.facts.FactTable;
import io.mailweir.process.facts.Flags;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A mail as its folder shows it.
 *
 * @param sender the address in From, if that is one
 */
public record PlacedMail(
        long uid,
        StoredMessage message,
        Flags flags,
        Kind kind,
        boolean bulk,
        @Nullable String sender) {
    /** The mail that still lies under some UIDs, in their order. */
    public static List<PlacedMail> find(ReadTransaction tx, Place place, List<Long> uids) {
        return tx.listIn(
                """
SELECT p.uid, m.*, f.kind, f.audience, f.sender, %s
FROM placements p CROSS JOIN messages m JOIN message_facts f ON f.message_id = m.id LEFT JOIN message_flags g ON g.message_id = m.id
WHERE m.id = p.message_id AND p.mailbox = ? AND p.folder = ? AND p.uid IN (?) ORDER BY p.uid
""".formatted(FactTable.FLAG_COLUMNS),
                row -> new PlacedMail(
                        row.number("uid"),
                        StoredMessage.from(row),
                        Flags.from(row),
                        row.term("kind", Kind.class),
                        row.term("audience", Audience.class) == Audience.BULK,
                        row.textOrNull("sender")),
                uids,
                place.mailbox(),
                place.folder());
    }
}
