package io.mailweir.process.pipeline;

import io.mailweir.api.Attachment;
import io.mailweir.api.Mail;
import io.mailweir.core.Json;
import io.mailweir.core.db.Database;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.core.mailstore.Messages;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.core.threads.Pool;
import io.mailweir.process.classify.Extensions;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Answers questions about stored messages, in the JSON of the API. */
public final class MessageReader {
    private final Database database;
    private final Bodies bodies;
    private final Extensions extensions;
    private final Evaluator evaluator;
    private final Pool parsing;

    /** Takes a pool that processing does not use, so that readers cannot hold that up. */
    public MessageReader(Database database, Bodies bodies, Extensions extensions, Evaluator evaluator, Pool parsing) {
        this.database = database;
        this.bodies = bodies;
        this.extensions = extensions;
        this.evaluator = evaluator;
        this.parsing = parsing;
    }

    /** Newest first. */
    public List<MessageSummary> list(MessageFilter filter, long beforeId, int limit) {
        return database.read(tx -> MessageList.page(tx, filter, beforeId, limit)).stream()
                .map(listed -> MessageSummary.of(listed.state(), listed.conversation()))
                .toList();
    }

    public Optional<StoredMessage> find(long id) {
        return database.read(tx -> Messages.find(tx, id));
    }

    /** The whole message. One that still waits to be processed is read on the spot. */
    public Optional<ObjectNode> show(long id) {
        return database.read(tx -> MessageList.find(tx, id)).map(listed -> {
            MessageState state = listed.state();
            if (state.facts() == null) {
                MailFacts facts = parsing.call(() -> evaluator.fromScratch(List.of(id)))
                        .getFirst()
                        .facts();
                state = new MessageState(state.message(), state.flags(), facts, false, state.revision());
            }
            var view = MessageView.of(state, listed.conversation(), database.read(tx -> Messages.deliveries(tx, id)));
            return Json.object(view).setAll(content(state.message(), Integer.MAX_VALUE));
        });
    }

    public Optional<Explanation> explain(long id) {
        return database.read(tx -> MessageList.find(tx, id)).map(listed -> Explanation.of(listed, extensions));
    }

    public InputStream raw(StoredMessage message) {
        return bodies.open(message);
    }

    public List<Attachment> attachments(StoredMessage message) {
        return read(message, mail -> mail == null ? List.of() : mail.attachments());
    }

    ObjectNode content(StoredMessage message, int maxChars) {
        return read(message, mail -> Json.object(MessageContent.of(message.id(), mail, maxChars)));
    }

    private <T> T read(StoredMessage message, Function<@Nullable Mail, T> use) {
        return parsing.call(() -> use.apply(new Reading(() -> bodies.open(message)).orNull()));
    }
}
