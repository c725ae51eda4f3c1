package io.mailweir.process.pipeline;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Attachment;
import io.mailweir.core.Json;
import io.mailweir.core.db.Database;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.core.mailstore.Delivery;
import io.mailweir.core.mailstore.Messages;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.core.threads.Pool;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** Answers questions about stored messages, in the JSON of the API. */
public final class MessageReader {
    private final Database database;
    private final Bodies bodies;
    private final Pool parsing;

    /** Takes a pool that processing does not use, so that readers cannot hold that up. */
    public MessageReader(Database database, Bodies bodies, Pool parsing) {
        this.database = database;
        this.bodies = bodies;
        this.parsing = parsing;
    }

    /** Newest first. */
    public List<MessageSummary> list(MessageFilter filter, long beforeId, int limit) {
        return database.read(tx -> FactTable.list(tx, filter, beforeId, limit)).stream()
                .map(listed -> MessageSummary.of(listed.message(), listed.facts()))
                .toList();
    }

    public Optional<StoredMessage> find(long id) {
        return database.read(tx -> Messages.find(tx, id));
    }

    /** The whole message. One that still waits to be processed is read on the spot. */
    public Optional<ObjectNode> show(long id) {
        return database.read(tx -> FactTable.find(tx, id)).map(listed -> {
            List<Delivery> deliveries =
                    database.read(tx -> Messages.deliveries(tx, List.of(id))).getOrDefault(id, List.of());
            return read(listed.message(), reading -> {
                MailFacts facts = requireNonNullElse(listed.facts(), reading.facts());
                return Json.object(MessageView.of(listed.message(), facts, deliveries))
                        .setAll(content(id, reading, Integer.MAX_VALUE));
            });
        });
    }

    public InputStream raw(StoredMessage message) {
        return bodies.open(message);
    }

    public List<Attachment> attachments(StoredMessage message) {
        return read(
                message,
                reading -> reading.mail() == null ? List.of() : reading.mail().attachments());
    }

    ObjectNode content(StoredMessage message, int maxChars) {
        return read(message, reading -> content(message.id(), reading, maxChars));
    }

    private static ObjectNode content(long id, Reading reading, int maxChars) {
        return Json.object(MessageContent.of(id, reading.mail(), maxChars));
    }

    private <T> T read(StoredMessage message, Function<Reading, T> use) {
        return parsing.call(() -> use.apply(Reading.of(bodies.open(message))));
    }
}
