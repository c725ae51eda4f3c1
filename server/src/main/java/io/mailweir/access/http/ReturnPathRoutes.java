package io.mailweir.access.http;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.mailweir.core.Body;
import io.mailweir.core.Json;
import io.mailweir.core.db.Database;
import io.mailweir.core.token.Scope;
import io.mailweir.process.Address;
import io.mailweir.process.address.AddressBook;
import io.mailweir.process.address.DisabledReason;
import io.mailweir.process.report.Labels;
import io.mailweir.process.returnpath.ReturnPaths;
import io.mailweir.process.returnpath.SigningKeys;
import io.mailweir.process.stream.Purpose;
import io.mailweir.process.stream.Streams;
import io.mailweir.process.stream.UnsubscribeLinks;
import java.io.IOException;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Issues return paths with all else that an application needs for a mail that it sends by itself, and rotates their key. */
public record ReturnPathRoutes(
        Supplier<Optional<ReturnPaths>> configured,
        Supplier<Streams> streams,
        Supplier<UnsubscribeLinks> links,
        Database database,
        Clock clock) {
    private static final int MAX_ITEMS = 10_000;
    private static final int ITEMS_A_TRANSACTION = 1_000;

    /** Some items are signed while others wait for the store. */
    private static final int TRANSACTIONS_AT_ONCE = 3;

    private static final List<String> FIELDS = List.of("recipient", "context", "essential", "stream", "campaign");

    private record Asked(ReturnPaths.Request request, Purpose purpose, UnsubscribeLinks.@Nullable Link link) {}

    private record Checked(
            ReturnPaths.Issued issued, @Nullable String whyNot, UnsubscribeLinks.@Nullable Link link) {}

    /** @param headers the fields to add to the mail */
    private record Answer(
            @JsonUnwrapped ReturnPaths.Issued issued,
            boolean maySend,
            @Nullable String whyNot,
            Map<String, String> headers) {}

    public List<Route> routes() {
        return List.of(
                Route.post("/v1/return-paths", Scope.SEND, this::issue),
                Route.post("/v1/return-paths/rotate-key", Scope.ADMIN, this::rotate));
    }

    private void issue(Call call) throws IOException {
        ReturnPaths returnPaths = configured
                .get()
                .orElseThrow(() -> new Problem(
                        409, "the configuration has no [return_path]; set its address, and run `mailweir reload`"));
        Body body = call.body(Stream.concat(FIELDS.stream(), Stream.of("items")).toArray(String[]::new));
        if (!body.has("items")) {
            call.answer(
                    200,
                    withHeaders(checkAndIssue(returnPaths, List.of(asked(body))))
                            .getFirst());
        } else if (FIELDS.stream().anyMatch(body::has)) {
            throw Problem.badRequest("with items, each has its own " + String.join(", ", FIELDS));
        } else {
            List<Answer> answers = body.objects("items", MAX_ITEMS, FIELDS, this::asked).stream()
                    .gather(Gatherers.windowFixed(ITEMS_A_TRANSACTION))
                    .gather(Gatherers.mapConcurrent(TRANSACTIONS_AT_ONCE, some -> checkAndIssue(returnPaths, some)))
                    .flatMap(some -> withHeaders(some).stream())
                    .toList();
            call.answerList(answers.stream(), null);
        }
    }

    private Asked asked(Body body) {
        Address recipient = Address.in(body, "recipient");
        Purpose purpose =
                streams.get().purpose(body.textOrNull("stream", Labels.MAX_NAME_CHARS), body.flag("essential"));
        var labels = new Labels(
                false,
                body.objectOrNull("context", Labels.MAX_CONTEXT_CHARS),
                body.has("stream") ? purpose.stream() : null,
                body.textOrNull("campaign", Labels.MAX_NAME_CHARS));
        return new Asked(
                new ReturnPaths.Request(recipient, labels, purpose.essential()),
                purpose,
                streams.get().offersLink(purpose) ? new UnsubscribeLinks.Link(recipient, purpose.stream()) : null);
    }

    private List<Checked> checkAndIssue(ReturnPaths returnPaths, List<Asked> asked) {
        List<Optional<String>> whyNot = database.read(tx -> AddressBook.whyNot(
                tx,
                asked.stream()
                        .map(each -> Map.entry(each.request().recipient(), each.purpose()))
                        .toList()));
        Set<ReturnPaths.Request> withheld = IntStream.range(0, asked.size())
                .filter(i -> whyNot.get(i).isPresent())
                .mapToObj(i -> asked.get(i).request())
                .collect(Collectors.toSet());
        List<ReturnPaths.Issued> issued =
                returnPaths.issue(asked.stream().map(Asked::request).toList(), request -> !withheld.contains(request));
        return IntStream.range(0, asked.size())
                .mapToObj(i -> new Checked(
                        issued.get(i), whyNot.get(i).orElse(null), asked.get(i).link()))
                .toList();
    }

    private List<Answer> withHeaders(List<Checked> items) {
        // No link is made for someone who has been erased, since it would stay with their address.
        List<UnsubscribeLinks.Link> wanted = items.stream()
                .filter(item -> !DisabledReason.ERASED.id().equals(item.whyNot()))
                .map(Checked::link)
                .filter(Objects::nonNull)
                .toList();
        // The empty one is a HashMap, since it is asked for a null link too.
        Map<UnsubscribeLinks.Link, Map<String, String>> fields = wanted.isEmpty()
                ? new HashMap<>()
                : database.writeShared(tx -> links.get().fieldsFor(tx, wanted));
        return items.stream()
                .map(item -> new Answer(
                        item.issued(),
                        item.whyNot() == null,
                        item.whyNot(),
                        fields.getOrDefault(item.link(), Map.of())))
                .toList();
    }

    private void rotate(Call call) throws IOException {
        boolean revoke = call.body("revoke").flag("revoke");
        long key = database.write(tx -> SigningKeys.rotate(tx, revoke, clock.instant()));
        call.answer(200, Json.object().put("key", String.valueOf(key)).put("revoked", revoke));
    }
}
