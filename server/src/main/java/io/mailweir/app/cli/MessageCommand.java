package io.mailweir.app.cli;

import io.mailweir.api.Kind;
import io.mailweir.app.config.ConfigException;
import io.mailweir.client.ApiClient;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Lists and shows stored mail. Alone, it lists the newest.")
final class MessageCommand extends RemoteCommand {
    MessageCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        list(null, null, null, 50);
        return 0;
    }

    @Command(description = "Lists mail, newest first.")
    void list(
            @Option(names = "--mailbox", paramLabel = "NAME", description = "Only this mailbox.") @Nullable
                    String mailbox,
            @Option(names = "--kind", paramLabel = "KIND", description = "Only this kind, such as bounce.") @Nullable
                    String kind,
            @Option(names = "--sender", paramLabel = "ADDRESS", description = "Only from this address.") @Nullable
                    String sender,
            @Option(names = "--limit", paramLabel = "N", defaultValue = "50", description = "Default: 50.") int limit) {
        String query = parameter("mailbox", mailbox)
                + parameter("kind", kind == null ? null : term("--kind", Kind.class, kind))
                + parameter("sender", sender);
        printList(
                "/v1/messages?" + query, limit, "No mail.", "id", "received_at", "mailbox", "kind", "from", "subject");
    }

    @Command(description = "Shows a mail, and what was read from it.")
    void show(@Parameters(paramLabel = "ID") String id) {
        print(ask(api -> api.get(path(id))), message -> {
            Table.printFields(
                    terminal,
                    message,
                    "id",
                    "mailbox",
                    "received_at",
                    "envelope/from",
                    "envelope/to",
                    "kind",
                    "error",
                    "from",
                    "to",
                    "cc",
                    "subject",
                    "date",
                    "message_id",
                    "original_message_id");
            section(message.path("recipients"), "address", "status", "reason", "blame", "diagnostic");
            section(message.path("attachments"), "filename", "content_type", "size", "url");
            if (message.hasNonNull("text")) {
                terminal.line("");
                message.path("text").asString().lines().forEach(terminal::line);
            }
        });
    }

    @Command(description = "Writes a mail's bytes, as they were received.")
    void raw(@Parameters(paramLabel = "ID") String id) {
        ask(api -> {
            try (InputStream raw = api.download(path(id) + "/raw")) {
                return raw.transferTo(terminal.out());
            }
        });
    }

    private void section(JsonNode items, String... columns) {
        if (!items.isEmpty()) {
            terminal.line("");
            Table.print(terminal, items, columns);
        }
    }

    private static String path(String id) {
        if (id.isBlank()) {
            throw new ConfigException("the id is empty; `mailweir message list` shows the ids");
        }
        return "/v1/messages/" + ApiClient.encode(id);
    }
}
