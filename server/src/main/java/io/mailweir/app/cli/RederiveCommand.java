package io.mailweir.app.cli;

import io.mailweir.client.ApiClient;
import io.mailweir.core.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import me.tongfei.progressbar.ProgressBar;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Reads stored mail again, as after an upgrade. The run goes on without this command.")
final class RederiveCommand extends RemoteCommand {
    private static final String RUNS = "/v1/rederivations";
    private static final Duration LOOK_AGAIN = Duration.ofMillis(200);

    @Option(names = "--mailbox", paramLabel = "NAME", description = "Only this mailbox.")
    private String mailbox = "";

    @Option(names = "--folder", paramLabel = "NAME", description = "Only mail that was imported from this folder.")
    private String folder = "";

    @Option(names = "--wait", description = "Show a progress bar until the run ends.")
    private boolean wait;

    RederiveCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        JsonNode asked = ask(api -> api.post(RUNS, Map.of("mailbox", mailbox, "folder", folder)));
        if (!asked.path("started").asBoolean()) {
            terminal.note("Run " + asked.path("id").asString() + " is under way already.");
        }
        JsonNode run = wait ? ask(api -> follow(api, asked)) : asked;
        printRun(run);
        if (run.hasNonNull("cure")) {
            throw new Failure(run.path("cure").asString());
        }
        return run.path("state").asString().equals("cancelled") ? 1 : 0;
    }

    private JsonNode follow(ApiClient api, JsonNode asked) throws IOException, InterruptedException {
        JsonNode run = asked;
        try (ProgressBar bar = terminal.progress("Reading")) {
            while (run.path("carried").asString("").equals("yes")) {
                Thread.sleep(LOOK_AGAIN);
                run = api.get(RUNS + "/" + run.path("id").asString());
                bar.maxHint(run.path("total").asLong(-1))
                        .stepTo(run.path("processed").asLong());
            }
        }
        return run;
    }

    @Command(description = "Lists runs, newest first.")
    void list() {
        printList(
                RUNS + "?",
                50,
                "No runs.",
                "id",
                "started_at",
                "mailbox",
                "folder",
                "state",
                "processed",
                "total",
                "changed");
    }

    @Command(description = "Shows a run.")
    void show(@Parameters(paramLabel = "ID") String id) {
        printRun(ask(api -> api.get(RUNS + "/" + segment(id))));
    }

    @Command(description = "Stops a run. What it has changed stays.")
    void cancel(@Parameters(paramLabel = "ID") String id) {
        printRun(ask(api -> api.post(RUNS + "/" + segment(id) + "/cancel", Map.of())));
    }

    private void printRun(JsonNode run) {
        print(
                run,
                _ -> Table.printFields(
                        terminal,
                        run,
                        "id",
                        "mailbox",
                        "folder",
                        "state",
                        "cure",
                        "total",
                        "processed",
                        "changed",
                        "unreadable",
                        "missing",
                        "disputed"));
    }
}
