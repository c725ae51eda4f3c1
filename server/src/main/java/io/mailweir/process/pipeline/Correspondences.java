package io.mailweir.process.pipeline;

import static java.util.Objects.requireNonNull;

import io.mailweir.api.Kind;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.core.mailstore.Deliveries;
import io.mailweir.core.mailstore.Delivery;
import io.mailweir.core.mailstore.Messages;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.core.search.SearchIndex;
import io.mailweir.process.returnpath.Outgoing;
import io.mailweir.process.returnpath.Tie;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads stored mail as {@link Correspondence}s. */
public record Correspondences(Database database, Bodies bodies, Evaluator evaluator) {
    public static List<Long> processedAfter(Transaction tx, long id, int limit) {
        return FactTable.idsAfter(tx, id, limit);
    }

    public static List<Long> unprocessed(Transaction tx) {
        return tx.list(
                "SELECT id FROM messages m WHERE NOT EXISTS (SELECT 1 FROM message_facts f WHERE f.message_id = m.id)",
                row -> row.number("id"));
    }

    /** Those of some mails that exist. Each is parsed when its supplier is asked. */
    public Map<Long, Supplier<Correspondence>> open(List<Long> ids) {
        return database.read(tx -> {
            Map<Long, List<Delivery>> deliveries = Deliveries.of(tx, ids);
            Map<Long, Supplier<Correspondence>> found = new HashMap<>();
            FactTable.findBrief(tx, ids)
                    .forEach(state -> found.put(
                            state.message().id(),
                            open(
                                    tx,
                                    state,
                                    requireNonNull(
                                            deliveries.get(state.message().id())))));
            return found;
        });
    }

    private Supplier<Correspondence> open(Transaction tx, MessageState state, List<Delivery> deliveries) {
        StoredMessage message = state.message();
        Supplier<InputStream> raw =
                message.body().size() < 32 << 10 ? bodies.begin(tx, message) : () -> bodies.open(message);
        Outgoing known = state.facts() == null ? null : answered(tx, deliveries, state.facts());
        return () -> {
            var reading = new Reading(message, raw);
            Outgoing answered = state.facts() != null
                    ? known
                    : evaluator.fromScratch(List.of(message.id())).stream()
                            .findAny()
                            .flatMap(mail -> database.read(
                                    later -> Optional.ofNullable(answered(later, deliveries, mail.facts()))))
                            .orElse(null);
            return Correspondence.of(
                    state.facts() == null
                            ? Kind.MESSAGE
                            : state.facts().verdict().kind(),
                    (state.flags().banned() ? reading.headerOnly() : reading).orEmpty(),
                    message.body().kept() != StoredMessage.Kept.HEADER,
                    deliveries,
                    answered);
        };
    }

    static @Nullable Outgoing answered(Transaction tx, List<Delivery> deliveries, MailFacts facts) {
        return Tie.of(tx, deliveries, facts.heading(), facts.verdict())
                .map(Tie::mail)
                .orElse(null);
    }

    /** Lets the ids and the revisions of mail go on so much higher. */
    public static void skipNumbers(Transaction tx, long count) {
        Messages.skipIds(tx, count);
        FactTable.raiseRevisions(tx, count);
    }

    /** Has all processed mail indexed, in one statement, for a store that nobody else is using. */
    public static void indexAll(Transaction tx) {
        SearchIndex.requestAll(tx, "SELECT message_id FROM message_facts");
    }
}
