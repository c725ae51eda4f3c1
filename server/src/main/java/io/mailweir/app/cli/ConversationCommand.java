package io.mailweir.app.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Lists and shows conversations. Alone, it lists the latest.")
final class ConversationCommand extends RemoteCommand {
    private static final int MAILS_SHOWN = 50;

    ConversationCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        list(null, false, 50);
        return 0;
    }

    @Command(description = "Lists conversations, latest first.")
    void list(
            @Option(names = "--mailbox", paramLabel = "NAME", description = "Only this mailbox.") @Nullable
                    String mailbox,
            @Option(names = "--personal", description = "Only those in which a person wrote to us.") boolean personal,
            @Option(names = "--limit", paramLabel = "N", defaultValue = "50", description = "Default: 50.") int limit) {
        String query = parameter("mailbox", mailbox) + parameter("personal", personal ? "true" : null);
        printList(
                "/v1/conversations?" + query,
                limit,
                "No conversations.",
                "id",
                "last_at",
                "message_count",
                "unread_count",
                "personal",
                "subject");
    }

    @Command(description = "Shows a conversation and its newest mail.")
    void show(@Parameters(paramLabel = "ID") String id) {
        print(ask(api -> api.get("/v1/conversations/" + segment(id))), conversation -> {
            Table.printFields(
                    terminal,
                    conversation,
                    "id",
                    "mailbox",
                    "subject",
                    "participants",
                    "message_count",
                    "unread_count",
                    "personal",
                    "first_at",
                    "last_at");
            terminal.line("");
            JsonNode mail =
                    ask(api -> api.get("/v1/messages?" + parameter("conversation", id) + "limit=" + MAILS_SHOWN));
            Table.print(terminal, mail.path("items"), "id", "date", "seen", "audience", "from", "subject");
        });
    }
}
