package io.mailweir.access.http;

import io.mailweir.core.db.Database;
import io.mailweir.core.token.Scope;
import io.mailweir.process.accept.AcceptSettings;
import io.mailweir.process.priority.PriorityRule;
import io.mailweir.process.priority.PrioritySettings;
import io.mailweir.process.queue.MailQueue;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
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
    private final Supplier<AcceptSettings> settings;
    private final Runnable followFile;
    private final Supplier<Optional<String>> fileError;

    /**
     * @param followFile puts the rules of the configuration's file in force
     * @param fileError why those are not in force
     */
    public QueueRoutes(
            Database database,
            MailQueue queue,
            Supplier<AcceptSettings> settings,
            Runnable followFile,
            Supplier<Optional<String>> fileError) {
        this.database = database;
        this.queue = queue;
        this.settings = settings;
        this.followFile = followFile;
        this.fileError = fileError;
    }

    public List<Route> routes() {
        return List.of(
                Route.get("/v1/queue", Scope.READ, this::show, "limit"),
                Route.post("/v1/queue/reprioritize", Scope.ADMIN, this::reprioritize));
    }

    private void show(Call call) throws IOException {
        int limit = call.limit();
        PrioritySettings priority = settings.get().priority();
        call.answer(
                200,
                database.read(tx -> new QueueView(
                        queue.levels(tx, priority),
                        priority.rules(),
                        fileError.get().orElse(null),
                        queue.next(tx, limit))));
    }

    private void reprioritize(Call call) throws IOException {
        followFile.run();
        String error = fileError.get().orElse(null);
        if (error != null) {
            throw new Problem(409, error);
        }
        call.answer(200, queue.reprioritize(settings.get()));
    }
}
