package io.mailweir.access.http;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Reason;
import io.mailweir.core.Times;
import io.mailweir.core.db.Database;
import io.mailweir.core.token.Scope;
import io.mailweir.process.Address;
import io.mailweir.process.bounce.Failures;
import io.mailweir.process.tally.Summary;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;

/** Counts mail and bounces, and lists the bounces behind a count. */
public final class StatisticsRoutes {
    private static final int MAX_DAYS = 366;

    private final Database database;
    private final Clock clock;

    public StatisticsRoutes(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    public List<Route> routes() {
        return List.of(
                Route.get("/v1/statistics", Scope.READ, this::count, "days"),
                Route.get("/v1/bounces", Scope.READ, this::list, "reason", "domain", "since", "limit", "cursor"));
    }

    private void count(Call call) throws IOException {
        int days = Call.number(requireNonNullElse(call.query("days"), "30"))
                .filter(count -> count >= 1 && count <= MAX_DAYS)
                .orElseThrow(() -> Problem.badRequest("days must be from 1 to " + MAX_DAYS))
                .intValue();
        call.answer(200, database.read(tx -> Summary.of(tx, clock.instant(), days)));
    }

    private void list(Call call) throws IOException {
        Reason reason = call.query("reason", Reason.class);
        String domain = call.query("domain");
        Instant since = Times.parse("since", requireNonNullElse(call.query("since"), "1970-01-01"));
        call.answerPage(
                limit -> database.read(tx -> Failures.page(
                        tx,
                        reason,
                        domain == null ? null : Address.domainOf(domain),
                        since,
                        call.query("cursor"),
                        limit)),
                Failures.Listed::cursor,
                page -> page.stream().map(Failures.Listed::bounce));
    }
}
