package io.mailweir.access.http;

import io.mailweir.access.token.Scope;
import io.mailweir.core.db.Database;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.notify.Subscription;
import io.mailweir.process.pipeline.MailQueue;
import io.mailweir.process.pipeline.MessageReader;
import io.mailweir.process.priority.Priorities;
import io.mailweir.process.priority.PriorityRule;
import io.mailweir.process.priority.PrioritySettings;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows the waiting mail, gives it its priority anew, and replays a mail to a subscriber. */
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
    private final MessageReader messages;
    private final List<Subscription> subscriptions;

    public QueueRoutes(
            Database database,
            MailQueue queue,
            Priorities priorities,
            MessageReader messages,
            List<Subscription> subscriptions) {
        this.database = database;
        this.queue = queue;
        this.priorities = priorities;
        this.messages = messages;
        this.subscriptions = subscriptions;
    }

    public List<Route> routes() {
        return List.of(
                Route.get("/v1/queue", Scope.READ, this::show, "limit"),
                Route.post("/v1/queue/reprioritize", Scope.ADMIN, this::reprioritize),
                Route.post("/v1/messages/{id}/replay", Scope.ADMIN, this::replay));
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

    private void replay(Call call) throws IOException {
        StoredMessage message = messages.find(call.id("id", "message")).orElseThrow(Problem.notFound("message"));
        String name = call.body("subscriber").text("subscriber", 100);
        Subscription subscription = subscriptions.stream()
                .filter(each -> each.terms().name().equals(name))
                .findFirst()
                .orElseThrow(Problem.notAmong(
                        "subscribers",
                        subscriptions.stream().map(each -> each.terms().name())));
        if (messages.isFromBannedSender(message)) {
            throw new Problem(409, "its sender is banned; `mailweir sender ban --no` lifts that");
        }
        call.answer(202, JobRoutes.JobView.of(subscription.replay(message)));
    }
}
