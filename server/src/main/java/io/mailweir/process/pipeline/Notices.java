package io.mailweir.process.pipeline;

import io.mailweir.api.Kind;
import io.mailweir.core.db.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells the notices among stored mail from what a person may want to read. */
public final class Notices {
    private Notices() {}

    /** Mail that waits to be processed is not among them. */
    public static Set<Long> among(Transaction tx, List<Long> messageIds) {
        return tx
                .listIn(
                        "SELECT message_id, kind FROM message_facts WHERE message_id IN (?)",
                        row -> Map.entry(row.number("message_id"), row.term("kind", Kind.class)),
                        messageIds)
                .stream()
                .filter(mail -> mail.getValue().isNotice())
                .map(Map.Entry::getKey)
                .collect(Collectors.toUnmodifiableSet());
    }
}
