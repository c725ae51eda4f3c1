package io.mailweir.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.mailweir.api.Reason;
import io.mailweir.api.Recipient;
import io.mailweir.core.Failure;
import io.mailweir.core.Json;
import io.mailweir.core.threads.Pool;
import io.mailweir.parser.MailFiles;
import io.mailweir.parser.MailReader;
import io.mailweir.process.report.RecipientView;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(description = "Says what each mail is. Needs no service and no database.")
final class ParseCommand implements Callable<Integer>, MailFiles.Visitor {
    /** Enough to keep every core busy, and few enough to keep the memory flat. */
    private static final int MAX_IN_FLIGHT = 128;

    private record Done(
            String source,
            @Nullable String output,
            @Nullable Exception error) {}

    private final Terminal terminal;
    private final Deque<CompletableFuture<Done>> inFlight = new ArrayDeque<>();
    private final Pool readers =
            new Pool("parse", Math.min(4, Runtime.getRuntime().availableProcessors()));
    private boolean failed;
    private long printed;

    @Parameters(
            paramLabel = "PATH",
            arity = "1..*",
            description = "An .eml file, a folder, a Maildir, an mbox file, or - for standard input.")
    private List<String> paths = List.of();

    @Option(names = "--json", description = "Print one JSON object a mail.")
    private boolean json;

    @Option(names = "--csv", description = "Print one row a recipient, for a spreadsheet.")
    private boolean csv;

    @Spec
    private @Nullable CommandSpec spec;

    ParseCommand(Terminal terminal) {
        this.terminal = terminal;
        // The JSON writer loads while a first mail is read.
        readers.execute(
                () -> Json.write(RecipientView.of(new Recipient(null, null, null, null, Reason.UNKNOWN, null, null))));
    }

    /** The command for {@code parse [--json] PATH...}, without picocli, whose start takes longer than a mail does. */
    static Optional<ParseCommand> plain(Terminal terminal, List<String> args) {
        int first = args.indexOf("--json") == 1 ? 2 : 1;
        if (args.size() <= first
                || !args.getFirst().equals("parse")
                || args.stream().skip(first).anyMatch(arg -> arg.matches("-.+"))) {
            return Optional.empty();
        }
        var command = new ParseCommand(terminal);
        command.json = first == 2;
        command.paths = args.subList(first, args.size());
        return Optional.of(command);
    }

    @Override
    public Integer call() {
        if (json && csv) {
            throw new ParameterException(requireNonNull(spec).commandLine(), "choose one of --json and --csv");
        }
        try (readers) {
            for (String path : paths) {
                if (path.equals("-")) {
                    MailFiles.walk(path, terminal.in(), this);
                } else {
                    MailFiles.walk(path, this);
                }
            }
            printDownTo(0);
        }
        if (printed == 0 && !failed) {
            terminal.note("There is no mail in " + String.join(", ", paths) + ".");
        }
        return failed ? 1 : 0;
    }

    @Override
    public void mail(String source, MailFiles.Content content) {
        inFlight.add(readers.submit(() -> read(source, content)));
        if (inFlight.size() >= MAX_IN_FLIGHT) {
            printDownTo(MAX_IN_FLIGHT / 2);
        }
    }

    @Override
    public void unreadable(String source, IOException error) {
        inFlight.add(CompletableFuture.completedFuture(new Done(source, null, error)));
    }

    private ParseFormat format() {
        return json ? ParseFormat.JSON : csv ? ParseFormat.CSV : ParseFormat.TABLE;
    }

    private Done read(String source, MailFiles.Content content) {
        try (InputStream raw = content.open()) {
            return new Done(source, format().lines(source, MailReader.read(raw)), null);
        } catch (IOException | RuntimeException e) {
            return new Done(source, null, e);
        }
    }

    private void printDownTo(int remaining) {
        while (inFlight.size() > remaining) {
            Done done = Pool.result(inFlight.remove());
            if (done.error() != null) {
                terminal.error("cannot read " + done.source() + ": " + Failure.describe(done.error()));
                failed = true;
            } else {
                String heading = printed++ == 0 ? format().heading() : "";
                terminal.out().writeBytes((heading + done.output()).getBytes(UTF_8));
            }
        }
        if (!terminal.flush()) {
            throw new Failure("cannot write to standard output");
        }
    }
}
