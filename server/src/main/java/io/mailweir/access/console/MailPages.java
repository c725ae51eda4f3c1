package io.mailweir.access.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mailweir.client.ApiClient;
import io.mailweir.core.BadInput;
import io.mailweir.core.Json;
import io.mailweir.process.Address;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Mail, conversations, and trying a mail. */
final class MailPages {
    private static final int MAX_SHOWN_BYTES = 512 << 10;

    private MailPages() {}

    static List<Page> pages() {
        return List.of(
                Page.get("mail", MailPages::list),
                Page.get("message", MailPages::message),
                Page.get(
                        "message-html",
                        visit -> MailHtml.serve(
                                visit.http(),
                                visit.get(path(visit)).text("html"),
                                !visit.field("images").isEmpty())),
                Page.get("message-raw", visit -> visit.download(path(visit) + "/raw", visit.segment("id") + ".eml")),
                Page.get(
                        "attachment",
                        visit -> visit.download(
                                path(visit) + "/attachments/" + visit.segment("index"),
                                visit.get(path(visit))
                                        .text("attachments/" + visit.segment("index") + "/filename", "attachment"))),
                Page.change(
                        "message-seen",
                        visit -> new Item(visit.api()
                                                .patch(
                                                        path(visit),
                                                        Map.of(
                                                                "seen",
                                                                visit.field("seen")
                                                                        .equals("true"))))
                                        .flag("seen")
                                ? "Marked as read."
                                : "Marked as unread."),
                Page.change(
                        "message-replay",
                        visit -> "Job "
                                + visit.post(path(visit) + "/replay", Map.of("subscriber", visit.field("subscriber")))
                                        .text("id")
                                + " tells " + visit.field("subscriber") + " of this mail."),
                Page.change(
                        "message-delete",
                        visit -> "Mail " + new Item(visit.api().delete(path(visit))).text("id") + " is deleted."),
                Page.change("sender-mark", MailPages::mark),
                Page.get(
                        "senders",
                        visit -> visit.show("senders", "Marked senders", Map.of("list", visit.list("/v1/senders")))),
                Page.get(
                        "conversations",
                        visit -> visit.show(
                                "conversations",
                                "Conversations",
                                Map.of(
                                        "list",
                                        visit.list("/v1/conversations", "mailbox", "personal"),
                                        "mailboxes",
                                        visit.get("/v1/mailboxes"),
                                        "filters",
                                        filters(visit, "mailbox", "personal")))),
                Page.get("conversation", MailPages::conversation),
                Page.get("try", visit -> visit.show("trial", "Try a mail", Map.of("trial", new Item(Json.object())))),
                Page.post("try", MailPages::trial));
    }

    private static String path(Visit visit) {
        return "/v1/messages/" + visit.segment("id");
    }

    private static Item filters(Visit visit, String... names) {
        ObjectNode values = Json.object();
        Stream.of(names).forEach(name -> values.put(name, visit.field(name)));
        return new Item(values);
    }

    private static void list(Visit visit) throws IOException {
        String[] names = {"q", "mailbox", "kind", "audience", "sender"};
        visit.show(
                "mail",
                "Mail",
                Map.of(
                        "list",
                        visit.list("/v1/messages", names),
                        "mailboxes",
                        visit.get("/v1/mailboxes"),
                        "filters",
                        filters(visit, names)));
    }

    private static void conversation(Visit visit) throws IOException {
        Item conversation = visit.get("/v1/conversations/" + visit.segment("conversation"));
        visit.show(
                "conversation",
                conversation.text("subject", "(no subject)"),
                Map.of("conversation", conversation, "list", visit.list("/v1/messages", "conversation")));
    }

    private static void message(Visit visit) throws IOException {
        Item mail = visit.get(path(visit));
        String tab = !visit.field("tab").isEmpty()
                ? visit.field("tab")
                : mail.has("html") && !mail.has("text") ? "html" : "text";
        String text = switch (tab) {
            case "headers" -> start(visit, "/header");
            case "raw" -> mail.is("kept", "whole") ? start(visit, "/raw") : "";
            default -> StringUtils.abbreviate(mail.text("text"), MAX_SHOWN_BYTES);
        };
        boolean hasSender = Address.of(mail.text("from")).isValid();
        visit.show(
                "message",
                mail.text("subject", "(no subject)"),
                Map.of(
                        "mail",
                        mail,
                        "tab",
                        tab,
                        "text",
                        text,
                        "images",
                        !visit.field("images").isEmpty(),
                        "facts",
                        tab.equals("facts")
                                ? visit.get(path(visit) + "/explain").list("facts")
                                : List.of(),
                        "sender",
                        hasSender
                                ? visit.get("/v1/senders/" + ApiClient.encode(mail.text("from")))
                                : new Item(Json.object()),
                        "subscribers",
                        visit.frame("").administers() ? visit.get("/v1/status").list("subscribers") : List.of()));
    }

    private static String start(Visit visit, String part) throws IOException {
        try (InputStream bytes = visit.api().download(path(visit) + part)) {
            return new String(bytes.readNBytes(MAX_SHOWN_BYTES), UTF_8) + (bytes.read() < 0 ? "" : "...");
        }
    }

    private static String mark(Visit visit) throws IOException {
        boolean on = visit.field("on").equals("true");
        visit.api().put("/v1/senders/" + visit.segment("a"), Map.of(visit.field("mark"), on));
        return visit.field("a") + (on ? " is now " : " is no longer ") + visit.field("mark") + ".";
    }

    private static void trial(Visit visit) throws IOException {
        if (visit.file("file").isEmpty() && visit.field("text").isBlank()) {
            throw new BadInput("Paste a mail, or choose its file.");
        }
        JsonNode read = visit.api()
                .upload(
                        "/v1/parse",
                        visit.file("file")
                                .orElseGet(() -> HttpRequest.BodyPublishers.ofString(
                                        visit.field("text").stripLeading())));
        visit.show("trial", "Try a mail", Map.of("trial", new Item(read)));
    }
}
