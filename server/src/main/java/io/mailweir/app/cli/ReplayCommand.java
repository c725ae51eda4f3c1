package io.mailweir.app.cli;

import io.mailweir.api.Kind;
import io.mailweir.core.Json;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        description =
                "Tells one subscriber or handler of stored mail, in the background, with a new message.received for each.")
final class ReplayCommand extends RemoteCommand {
    @Parameters(paramLabel = "SUBSCRIBER")
    private String subscriber = "";

    @Option(names = "--mailbox", paramLabel = "NAME", description = "Default: the subscriber's mailboxes.")
    private @Nullable String mailbox;

    @Option(names = "--kind", paramLabel = "KIND", description = "Only this kind, such as message.")
    private @Nullable String kind;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Such as 2026-01-05T09:00Z, 2026-01-05 (UTC), or 3h for so long ago.")
    private @Nullable String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Not included. Default: now.")
    private @Nullable String until;

    ReplayCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        ObjectNode body = Json.object()
                .put("subscriber", subscriber)
                .put("mailbox", mailbox)
                .put("kind", kind == null ? null : term("--kind", Kind.class, kind))
                .put("since", time("--since", since))
                .put("until", time("--until", until));
        print(
                ask(api -> api.post("/v1/replays", body)),
                begun -> terminal.line("Mails that " + subscriber + " will be told of: " + begun.path("messages")
                        + ". `mailweir status` shows its pending calls."));
        return 0;
    }
}
