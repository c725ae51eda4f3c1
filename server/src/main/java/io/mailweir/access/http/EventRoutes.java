package io.mailweir.access.http;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.core.token.Scope;
import io.mailweir.process.view.EventReader;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/** Pages through the event log. */
public final class EventRoutes {
    private final EventReader events;

    public EventRoutes(EventReader events) {
        this.events = events;
    }

    public List<Route> routes() {
        return List.of(Route.get("/v1/events", Scope.READ, this::list, "after", "limit", "cursor"));
    }

    private void list(Call call) throws IOException {
        long last = events.lastNumber();
        long expired = events.expired();
        long after = number(requireNonNullElse(
                call.query("cursor"), requireNonNullElse(call.query("after"), String.valueOf(expired))));
        if (after < expired) {
            throw expired();
        }
        if (after > last) {
            throw gone();
        }
        long end = Math.min(last, after + call.limit());
        call.answerList(
                LongStream.rangeClosed(after + 1, end)
                        .mapToObj(number -> events.show(number).orElseThrow(EventRoutes::expired)),
                end < last ? events.log().id(end) : null);
    }

    private long number(String point) {
        Optional<Long> number = Call.number(events.log().numberIn(point).orElse(point));
        return number.orElseThrow(() -> point.startsWith("evt_")
                ? gone()
                : Problem.badRequest("after must be an event's id or sequence number"));
    }

    private static Problem gone() {
        return new Problem(410, "that point is not in this store's log; start again without `after`");
    }

    private static Problem expired() {
        return new Problem(410, "the events after that point have expired; start again without `after`");
    }
}
