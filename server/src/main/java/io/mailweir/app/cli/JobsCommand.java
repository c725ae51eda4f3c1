package io.mailweir.app.cli;

import io.mailweir.app.config.ConfigException;
import io.mailweir.core.Json;
import io.mailweir.core.jobs.Job;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Lists jobs that have not succeeded yet, and retries or drops them.")
final class JobsCommand extends RemoteCommand {
    JobsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        list(null, 100);
        return 0;
    }

    @Command(description = "Lists jobs, oldest first.")
    void list(
            @Option(names = "--state", paramLabel = "STATE", description = "waiting, running or dead.") @Nullable
                    String state,
            @Option(names = "--limit", paramLabel = "N", defaultValue = "100", description = "Default: 100.")
                    int limit) {
        String query = parameter("state", state == null ? null : term("--state", Job.State.class, state));
        printList(
                "/v1/jobs?" + query,
                limit,
                "No jobs.",
                "id",
                "queue",
                "key",
                "state",
                "attempts",
                "due_at",
                "last_error");
    }

    /** The jobs that a change is for. */
    static final class Choice {
        @Parameters(paramLabel = "ID", arity = "0..*")
        private List<String> ids = List.of();

        @Option(
                names = "--queue",
                paramLabel = "QUEUE",
                description = "All jobs of this queue or subscriber, in place of ids.")
        private @Nullable String queue;

        @Option(
                names = "--state",
                paramLabel = "STATE",
                description = "Of that queue, only the dead or the waiting ones.")
        private @Nullable String state;
    }

    @Command(description = "Runs jobs now. A dead letter starts its retries again.")
    void retry(@Mixin Choice choice) {
        change(choice, "retry", "will run again");
    }

    @Command(description = "Removes jobs. Their events stay in the log.")
    void drop(@Mixin Choice choice) {
        change(choice, "drop", "was dropped");
    }

    @Command(description = "Hands what waits for a renamed or removed subscriber to another.")
    void move(
            @Parameters(paramLabel = "QUEUE", description = "Or the former name.") String queue,
            @Parameters(paramLabel = "SUBSCRIBER") String subscriber) {
        print(
                ask(api -> api.post("/v1/jobs/move", Map.of("queue", queue, "to", subscriber))),
                answer -> terminal.line("Calls handed to " + subscriber + ": " + answer.path("jobs") + "."));
    }

    @Command(description = "Lets a paused queue go on, such as that of a subscriber that answered 410.")
    void resume(@Parameters(paramLabel = "QUEUE") String queue) {
        print(
                ask(api -> api.post("/v1/job-queues/" + segment(queue) + "/resume", Map.of())),
                _ -> terminal.line(queue + " goes on."));
    }

    private void change(Choice choice, String action, String result) {
        if (choice.ids.isEmpty() == (choice.queue == null) || (choice.queue == null && choice.state != null)) {
            throw new ConfigException("name jobs by their ids, or else by --queue and --state");
        }
        if (choice.queue == null) {
            changeEach(choice.ids, action, result);
            return;
        }
        ObjectNode body = Json.object()
                .put("queue", choice.queue)
                .put("state", choice.state == null ? null : term("--state", Job.State.class, choice.state));
        print(
                ask(api -> api.post("/v1/jobs/" + action, body)),
                answer -> terminal.line("Jobs: " + answer.path("jobs") + ". Each " + result + "."));
    }

    private void changeEach(List<String> ids, String action, String result) {
        ask(api -> {
            for (String id : ids) {
                print(
                        api.post("/v1/jobs/" + segment(id) + "/" + action, Map.of()),
                        _ -> terminal.line("Job " + id + " " + result + "."));
            }
            return ids;
        });
    }
}
