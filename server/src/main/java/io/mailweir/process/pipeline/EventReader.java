package io.mailweir.process.pipeline;

import io.mailweir.core.Json;
import io.mailweir.core.db.Database;
import io.mailweir.core.events.Event;
import io.mailweir.core.events.EventLog;
import io.mailweir.process.bounce.Scoring;
import io.mailweir.process.conversation.Threading;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Gives events the form in which they are listed and sent. */
public final class EventReader {
    /** Every type of event that is emitted. */
    public static final List<String> TYPES = List.of(
            Consequences.MESSAGE_RECEIVED,
            Consequences.MESSAGE_CHANGED,
            Threading.CONVERSATION_MERGED,
            Scoring.BOUNCE_RECORDED,
            Scoring.ADDRESS_DISABLED,
            Scoring.ADDRESS_ENABLED);

    /** Receivers limit the size of a request. The message's own route has the whole text. */
    private static final int MAX_TEXT_CHARS = 200_000;

    private final Database database;
    private final EventLog log;
    private final MessageReader messages;

    public EventReader(Database database, EventLog log, MessageReader messages) {
        this.database = database;
        this.log = log;
        this.messages = messages;
    }

    public EventLog log() {
        return log;
    }

    public long lastNumber() {
        return database.read(EventLog::lastNumber);
    }

    /** An event that is in the log. */
    public ObjectNode show(long number) {
        Event event = database.read(tx -> EventLog.find(tx, number)).orElseThrow();
        ObjectNode data = Json.read(event.data(), ObjectNode.class);
        if (event.type().startsWith("message.")) {
            messages.find(data.path("id").asLong())
                    .map(message -> messages.content(message, MAX_TEXT_CHARS))
                    .ifPresent(data::setAll);
        }
        return Json.object()
                .put("id", log.id(number))
                .put("sequence", number)
                .put("type", event.type())
                .put("timestamp", event.at().toString())
                .set("data", data);
    }
}
