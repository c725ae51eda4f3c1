package io.mailweir.app.cli;

import io.mailweir.api.Audience;
import io.mailweir.api.Kind;
import io.mailweir.app.config.ConfigException;
import io.mailweir.core.Json;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Lists and shows stored mail. Alone, it lists the newest.")
final class MessageCommand extends RemoteCommand {
    MessageCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        list(null, null, null, null, 50);
        return 0;
    }

    @Command(description = "Lists mail, newest first.")
    void list(
            @Option(names = "--mailbox", paramLabel = "NAME", description = "Only this mailbox.") @Nullable
                    String mailbox,
            @Option(names = "--kind", paramLabel = "KIND", description = "Only this kind, such as bounce.") @Nullable
                    String kind,
            @Option(names = "--audience", paramLabel = "AUDIENCE", description = "Only this audience, such as direct.")
                    @Nullable
                    String audience,
            @Option(names = "--sender", paramLabel = "ADDRESS", description = "Only from this address.") @Nullable
                    String sender,
            @Option(names = "--limit", paramLabel = "N", defaultValue = "50", description = "Default: 50.") int limit) {
        String query = parameter("mailbox", mailbox)
                + parameter("kind", kind == null ? null : term("--kind", Kind.class, kind))
                + parameter("audience", audience == null ? null : term("--audience", Audience.class, audience))
                + parameter("sender", sender);
        printMail(query, limit);
    }

    private void printMail(String query, int limit) {
        printList(
                "/v1/messages?" + query,
                limit,
                "No mail.",
                "id",
                "received_at",
                "mailbox",
                "kind",
                "audience",
                "from",
                "subject");
    }

    @Command(description = "Finds mail by its words, and by from:, to:, subject:, kind:, before: and after:.")
    void search(
            @Parameters(paramLabel = "WORD", arity = "1..*") List<String> words,
            @Option(names = "--limit", paramLabel = "N", defaultValue = "50", description = "Default: 50.") int limit) {
        printMail(parameter("q", String.join(" ", words)), limit);
    }

    @Command(description = "Has all mail indexed for the search anew.")
    void reindex() {
        print(
                ask(api -> api.post("/v1/search/rebuild", Map.of())),
                answer -> terminal.line(
                        answer.path("messages") + " mails will be indexed; `mailweir status` shows how many wait."));
    }

    @Command(description = "Removes a mail for good, with its bounces.")
    void delete(@Parameters(paramLabel = "ID") String id) {
        print(ask(api -> api.delete(path(id))), _ -> terminal.line("Mail " + id + " is deleted."));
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
                    "audience",
                    "conversation",
                    "level",
                    "priority",
                    "seen",
                    "answered",
                    "safe_to_answer",
                    "unsafe_because",
                    "kept",
                    "error",
                    "from",
                    "to",
                    "cc",
                    "subject",
                    "date",
                    "message_id",
                    "original_message_id",
                    "sent_to");
            if (message.hasNonNull("context")) {
                terminal.line("context: " + message.path("context"));
            }
            message.path("facts")
                    .properties()
                    .forEach(fact -> terminal.line("fact " + fact.getKey() + ": "
                            + Table.shorten(fact.getValue().toString())));
            Table.printSection(
                    terminal, message.path("recipients"), "address", "status", "reason", "blame", "diagnostic");
            Table.printSection(terminal, message.path("attachments"), "filename", "content_type", "size", "url");
            if (message.hasNonNull("text")) {
                terminal.line("");
                message.path("text").asString().lines().forEach(terminal::line);
            }
        });
    }

    @Command(description = "Shows each fact of a mail, what made it and what that read.")
    void explain(@Parameters(paramLabel = "ID") String id) {
        ExplainCommand.explain(this, id);
    }

    @Command(description = "Corrects a mail's kind. No later reading changes it.")
    void kind(
            @Parameters(paramLabel = "ID") String id,
            @Parameters(paramLabel = "KIND", arity = "0..1", description = "Such as message or auto_reply.") @Nullable
                    String kind,
            @Option(names = "--no", description = "Take the correction back.") boolean no) {
        if (no == (kind != null)) {
            throw new ConfigException("name a kind, or else pass --no");
        }
        ObjectNode change = Json.object().put("kind", kind == null ? null : term("KIND", Kind.class, kind));
        print(
                ask(api -> api.patch(path(id), change)),
                message -> terminal.line(
                        "The kind of mail " + id + " is " + message.path("kind").asString() + "."));
    }

    @Command(description = "Marks a mail as read.")
    void seen(
            @Parameters(paramLabel = "ID") String id,
            @Option(names = "--no", description = "Mark it as unread.") boolean no) {
        print(
                ask(api -> api.patch(path(id), Map.of("seen", !no))),
                _ -> terminal.line("Mail " + id + " is " + (no ? "unread." : "read.")));
    }

    @Command(description = "Writes a mail's bytes, as they were received.")
    void raw(@Parameters(paramLabel = "ID") String id) {
        copy(path(id) + "/raw");
    }

    @Command(description = "Tells one subscriber or handler of a mail once more, as a new message.received.")
    void replay(@Parameters(paramLabel = "ID") String id, @Parameters(paramLabel = "SUBSCRIBER") String subscriber) {
        print(
                ask(api -> api.post(path(id) + "/replay", Map.of("subscriber", subscriber))),
                job -> terminal.line(
                        "Job " + job.path("id").asString() + " tells " + subscriber + " of mail " + id + "."));
    }

    static String path(String id) {
        return "/v1/messages/" + segment(id);
    }
}
