package io.mailweir.app.cli;

import static java.util.stream.Collectors.joining;

import io.mailweir.app.Service;
import io.mailweir.app.config.Config;
import io.mailweir.client.ApiClient;
import io.mailweir.core.Failure;
import io.mailweir.core.Json;
import io.mailweir.core.db.Database;
import io.mailweir.parser.MailFiles;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import me.tongfei.progressbar.ProgressBar;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Stores existing mail, through the running service or else by itself. Repeats are left out.")
final class ImportCommand extends RemoteCommand {
    private static final Duration LOOK_AGAIN = Duration.ofMillis(100);
    private static final int MAX_FOLDERS_NAMED = 5;

    @Parameters(
            paramLabel = "PATH",
            arity = "1..*",
            description = "An .eml file, a folder, a Maildir, an mbox file, or - for standard input.")
    private List<String> paths = List.of();

    @Option(names = "--mailbox", paramLabel = "NAME", description = "Default: default.")
    private @Nullable String mailbox;

    @Option(
            names = "--folder",
            paramLabel = "NAME",
            description = "What `rederive --folder` knows it by. Default: the name of its mbox file or folder.")
    private @Nullable String folder;

    @Option(names = "--live", description = "Treat the mail as new: tell subscribers, and score its bounces.")
    private boolean live;

    ImportCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Uploads.Tally tally = isLocal() && !config().http().local().answers() ? byItself() : ask(this::load);
        print(Json.object(tally), _ -> summarize(tally));
        return tally.failed() == 0 ? 0 : 1;
    }

    private void summarize(Uploads.Tally tally) {
        terminal.line("%d imported, %d there already, %d failed."
                .formatted(tally.imported(), tally.repeats(), tally.failed()));
        if (tally.deleted() > 0) {
            terminal.line(tally.deleted() + " marked as deleted and left out.");
        }
        if (live && tally.repeats() > 0) {
            terminal.line("Mail that was there already is now announced and scored too, if it had not been.");
        }
        if (!tally.folders().isEmpty()) {
            int more = tally.folders().size() - MAX_FOLDERS_NAMED;
            terminal.line(tally.folders().stream()
                    .limit(MAX_FOLDERS_NAMED)
                    .collect(joining("\", \"", "Folders: \"", more > 0 ? "\" and " + more + " more." : "\".")));
        }
    }

    private static Service start(Config config) {
        try {
            return Service.start(config, Clock.systemUTC());
        } catch (Database.Occupied e) {
            // The store's own advice, to stop the other or to use another data_dir, is meant for a second service.

            throw new Failure(
                    "another Mailweir is using " + config.dataDir()
                            + "; if it is an import, wait until it has ended, and if it is the service, pass --url",
                    e);
        }
    }

    private Uploads.Tally byItself() throws IOException, InterruptedException {
        Config config = config().withoutListeners();
        try (Service service = start(config);
                var api = new ApiClient(
                        URI.create("http://" + service.endpoint("http")),
                        config.adminToken().read())) {
            Uploads.Tally tally = load(api);
            while (api.get("/v1/status").path("backlog").asLong() > 0) {
                Thread.sleep(LOOK_AGAIN);
            }
            return tally;
        }
    }

    private Uploads.Tally load(ApiClient api) throws IOException {
        try (ProgressBar bar = terminal.progress("Importing");
                var uploads = new Uploads(api, new Uploads.Target(mailbox, folder, live), terminal, bar)) {
            // Only files can be read twice.
            if (paths.stream().allMatch(path -> new File(path).isFile() || new File(path).isDirectory())) {
                bar.maxHint(paths.stream().mapToLong(MailFiles::count).sum());
            }
            for (String path : paths) {
                if (path.equals("-")) {
                    MailFiles.walk(path, terminal.in(), uploads);
                } else {
                    MailFiles.walk(path, uploads);
                }
            }
            return uploads.finish();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
