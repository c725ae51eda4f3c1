package io.mailweir.app.cli;

import io.mailweir.core.jobs.Job;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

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

    @Command(description = "Runs jobs now. A dead letter starts its retries again.")
    void retry(@Parameters(paramLabel = "ID", arity = "1..*") List<String> ids) {
        change(ids, "retry", "will run again");
    }

    @Command(description = "Removes jobs. Their events stay in the log.")
    void drop(@Parameters(paramLabel = "ID", arity = "1..*") List<String> ids) {
        change(ids, "drop", "was dropped");
    }

    @Command(description = "Lets a paused queue go on, such as that of a subscriber that answered 410.")
    void resume(@Parameters(paramLabel = "QUEUE") String queue) {
        print(
                ask(api -> api.post("/v1/job-queues/" + segment(queue) + "/resume", Map.of())),
                _ -> terminal.line(queue + " goes on."));
    }

    private void change(List<String> ids, String action, String result) {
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
