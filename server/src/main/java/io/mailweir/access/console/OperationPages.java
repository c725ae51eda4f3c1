package io.mailweir.access.console;

import io.mailweir.client.ApiClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The queue, sources, calls, re-derivation and tokens. */
final class OperationPages {
    private OperationPages() {}

    static List<Page> pages() {
        return List.of(
                Page.get(
                        "queue",
                        visit -> visit.show("queue", "Queue", Map.of("queue", visit.get("/v1/queue?limit=50")))),
                Page.change(
                        "queue-reprioritize",
                        visit -> "Mails with another priority now: "
                                + visit.post("/v1/queue/reprioritize", Map.of()).count("changed") + "."),
                Page.get("sources", OperationPages::sources),
                Page.get(
                        "calls",
                        visit -> visit.show(
                                "calls",
                                "Calls",
                                Map.of(
                                        "subscribers",
                                        visit.get("/v1/status").list("subscribers"),
                                        "list",
                                        visit.list("/v1/attempts", "queue", "failed"),
                                        "failed",
                                        !visit.field("failed").isEmpty()))),
                Page.change(
                        "queue-resume",
                        visit -> visit.post("/v1/job-queues/" + visit.segment("queue") + "/resume", Map.of())
                                        .text("queue")
                                + " goes on."),
                Page.get(
                        "dead-letters",
                        visit -> visit.show(
                                "deadLetters",
                                "Dead letters",
                                Map.of(
                                        "list",
                                        visit.get("/v1/jobs?"
                                                + Links.query(
                                                        "state",
                                                        "dead",
                                                        "limit",
                                                        "50",
                                                        "cursor",
                                                        visit.field("cursor")))))),
                Page.change(
                        "job-retry",
                        visit -> "Job "
                                + visit.post("/v1/jobs/" + visit.segment("id") + "/retry", Map.of())
                                        .text("id") + " runs again."),
                Page.change(
                        "job-drop",
                        visit -> "Job "
                                + visit.post("/v1/jobs/" + visit.segment("id") + "/drop", Map.of())
                                        .text("id") + " was dropped."),
                Page.get(
                        "rederivation",
                        visit -> visit.show(
                                "rederivation",
                                "Re-derivation",
                                Map.of(
                                        "list",
                                        visit.list("/v1/rederivations"),
                                        "mailboxes",
                                        visit.get("/v1/mailboxes"),
                                        "status",
                                        visit.get("/v1/status")))),
                Page.change(
                        "rederivation-start",
                        visit -> "Run "
                                + visit.post("/v1/rederivations", Map.of("mailbox", visit.field("mailbox")))
                                        .text("id") + " is under way."),
                Page.change(
                        "rederivation-cancel",
                        visit -> "The run is "
                                + visit.post("/v1/rederivations/" + visit.segment("id") + "/cancel", Map.of())
                                        .text("state")
                                + "."),
                Page.change(
                        "search-rebuild",
                        visit -> "Mails to be indexed anew: "
                                + visit.post("/v1/search/rebuild", Map.of()).count("messages") + "."),
                Page.get("tokens", visit -> tokens(visit, "")),
                Page.post(
                        "tokens",
                        visit -> tokens(
                                visit,
                                visit.post(
                                                "/v1/tokens",
                                                Map.of(
                                                        "name",
                                                        visit.field("name"),
                                                        "scopes",
                                                        List.of(visit.field("scope")),
                                                        "mailboxes",
                                                        Stream.of(visit.field("mailbox"))
                                                                .filter(name -> !name.isEmpty())
                                                                .toList()))
                                        .text("token"))),
                Page.change(
                        "token-revoke",
                        visit -> new Item(visit.api().delete("/v1/tokens/" + visit.segment("id"))).text("name")
                                + " is revoked."));
    }

    private static void sources(Visit visit) throws IOException {
        List<Item> sources = new ArrayList<>();
        for (Item source : visit.get("/v1/sources?limit=1000").items()) {
            sources.add(visit.get("/v1/sources/" + ApiClient.encode(source.text("name"))));
        }
        visit.show("sources", "Sources", Map.of("sources", sources));
    }

    private static void tokens(Visit visit, String secret) throws IOException {
        visit.show(
                "tokens",
                "Tokens",
                Map.of("list", visit.list("/v1/tokens"), "secret", secret, "mailboxes", visit.get("/v1/mailboxes")));
    }
}
