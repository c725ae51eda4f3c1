package io.mailweir.access.http;

import io.mailweir.access.token.Scope;
import io.mailweir.core.db.Database;
import io.mailweir.process.pipeline.MailQueue;
import io.mailweir.process.priority.Priorities;
import io.mailweir.process.priority.PriorityRule;
import io.mailweir.process.priority.PrioritySettings;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows the waiting mail, and gives it its priority anew. */
public final class QueueRoutes {
    /** The error says why the configuration's rules are not those in force. */
    private record QueueView(
            List<MailQueue.LevelView> levels,
            List<PriorityRule> rules,
            @Nullable String error,
            List<MailQueue.Waiting> waiting) {}

    private final Database database;
    private final MailQueue queue;
    private final Priorities priorities;

    public QueueRoutes(Database database, MailQueue queue, Priorities priorities) {
        this.database = database;
        this.queue = queue;
        this.priorities = priorities;
    }

    public List<Route> routes() {
        return List.of(
                Route.get("/v1/queue", Scope.READ, this::show, "limit"),
                Route.post("/v1/queue/reprioritize", Scope.ADMIN, this::reprioritize));
    }

    private void show(Call call) throws IOException {
        int limit = call.limit();
        PrioritySettings settings = priorities.current();
        call.answer(
                200,
                database.read(tx -> new QueueView(
                        queue.levels(tx, settings), settings.rules(), priorities.error(), queue.next(tx, limit))));
    }

    private void reprioritize(Call call) throws IOException {
        priorities.reload();
        String error = priorities.error();
        if (error != null) {
            throw new Problem(409, error);
        }
        call.answer(200, queue.reprioritize(priorities.current()));
    }
}
