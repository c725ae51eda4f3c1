package io.mailweir.access.http;

import io.mailweir.core.Body;
import io.mailweir.core.Json;
import io.mailweir.core.db.Database;
import io.mailweir.core.token.Scope;
import io.mailweir.process.Address;
import io.mailweir.process.returnpath.ReturnPaths;
import io.mailweir.process.returnpath.SigningKeys;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Issues return paths, and rotates their key. */
public final class ReturnPathRoutes {
    private static final int MAX_ITEMS = 10_000;
    private static final int MAX_CONTEXT_CHARS = 4_096;
    private static final List<String> FIELDS = List.of("recipient", "context", "essential");

    private final Database database;
    private final Supplier<Optional<ReturnPaths>> configured;
    private final Clock clock;

    public ReturnPathRoutes(Supplier<Optional<ReturnPaths>> configured, Database database, Clock clock) {
        this.database = database;
        this.configured = configured;
        this.clock = clock;
    }

    public List<Route> routes() {
        return List.of(
                Route.post("/v1/return-paths", Scope.SEND, this::issue),
                Route.post("/v1/return-paths/rotate-key", Scope.ADMIN, this::rotate));
    }

    private void issue(Call call) throws IOException {
        ReturnPaths returnPaths = configured
                .get()
                .orElseThrow(
                        () -> new Problem(409, "the configuration has no [return_path]; set its address, and restart"));
        Body body = call.body("recipient", "context", "essential", "items");
        if (!body.has("items")) {
            call.answer(200, returnPaths.issue(List.of(request(body))).getFirst());
        } else if (FIELDS.stream().anyMatch(body::has)) {
            throw Problem.badRequest("with items, each has its own " + String.join(", ", FIELDS));
        } else {
            call.answerList(
                    returnPaths.issue(body.objects("items", MAX_ITEMS, FIELDS, ReturnPathRoutes::request)).stream(),
                    null);
        }
    }

    private static ReturnPaths.Request request(Body body) {
        return new ReturnPaths.Request(
                Address.in(body, "recipient"), body.objectOrNull("context", MAX_CONTEXT_CHARS), body.flag("essential"));
    }

    private void rotate(Call call) throws IOException {
        boolean revoke = call.body("revoke").flag("revoke");
        long key = database.write(tx -> SigningKeys.rotate(tx, revoke, clock.instant()));
        call.answer(200, Json.object().put("key", String.valueOf(key)).put("revoked", revoke));
    }
}
