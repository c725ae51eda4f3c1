package io.mailweir.access.http;

import io.mailweir.core.db.Database;
import io.mailweir.core.token.Scope;
import io.mailweir.process.conversation.ConversationView;
import io.mailweir.process.conversation.Conversations;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows conversations. */
public final class ConversationRoutes {
    private final Database database;

    public ConversationRoutes(Database database) {
        this.database = database;
    }

    public List<Route> routes() {
        return List.of(
                Route.get("/v1/conversations", Scope.READ, this::list, "mailbox", "personal", "limit", "cursor"),
                Route.get("/v1/conversations/{id}", Scope.READ, this::show));
    }

    private void list(Call call) throws IOException {
        Boolean personal = call.query("personal") == null ? null : call.flag("personal");
        Conversations.Cursor before = cursor(call.query("cursor"));
        call.answerPage(
                limit -> database.read(tx -> Conversations.list(tx, call.query("mailbox"), personal, before, limit)),
                ConversationRoutes::cursorOf,
                List::stream);
    }

    private static String cursorOf(ConversationView last) {
        Instant time = last.lastAt();
        return time.getEpochSecond() + "-" + time.getNano() + "-" + last.id();
    }

    private static Conversations.Cursor cursor(@Nullable String text) {
        if (text == null) {
            return Conversations.Cursor.START;
        }
        if (!text.matches("\\d{1,11}-\\d{1,9}-\\d{1,18}")) {
            throw Problem.badCursor();
        }
        long[] parts = Stream.of(text.split("-")).mapToLong(Long::parseLong).toArray();
        return new Conversations.Cursor(Instant.ofEpochSecond(parts[0], parts[1]), parts[2]);
    }

    private void show(Call call) throws IOException {
        long id = call.id("id", "conversation");
        call.answer(200, database.read(tx -> Conversations.find(tx, id)).orElseThrow(Problem.notFound("conversation")));
    }
}
