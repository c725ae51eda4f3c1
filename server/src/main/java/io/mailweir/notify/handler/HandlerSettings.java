package io.mailweir.notify.handler;

import io.mailweir.api.Handler;
import io.mailweir.core.Failure;
import io.mailweir.core.jobs.JobWorker;
import io.mailweir.notify.Terms;
import java.time.Duration;
import java.util.List;

/** The {@code [[handler]]} tables. A handler needs none, and one that names no events leaves those to the handler. */
public record HandlerSettings(List<Terms> configured) {
    public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(30);
    public static final int DEFAULT_PARALLEL = 4;

    /** The terms of each handler, in their order. Throws a {@link Failure} when tables and handlers do not fit. */
    public List<Terms> termsOf(List<Handler> handlers) {
        List<Terms> all = handlers.stream().map(this::termsOf).toList();
        for (Terms table : configured) {
            if (all.stream().noneMatch(terms -> terms.name().equals(table.name()))) {
                throw new Failure("no jar in extensions/ has a handler named " + table.name()
                        + "; add it, or remove its [[handler]]");
            }
        }
        return all;
    }

    private Terms termsOf(Handler handler) {
        try {
            String name = handler.name();
            if (!name.matches("[\\w.-]{1,64}")) {
                throw new IllegalArgumentException(
                        "its name() must have 1 to 64 letters, digits, dots, hyphens and underscores");
            }
            Terms table = configured.stream()
                    .filter(each -> each.name().equals(name))
                    .findFirst()
                    .orElseGet(() -> new Terms(
                            name,
                            List.of(),
                            List.of(),
                            DEFAULT_TIMEOUT,
                            new JobWorker.Policy(DEFAULT_PARALLEL, JobWorker.Policy.DEFAULT_RETRIES),
                            Terms.DEFAULT_MAX_PENDING));
            List<String> events = table.events().isEmpty() ? handler.events() : table.events();
            return new Terms(
                    name,
                    events.stream().map(Terms::eventPattern).toList(),
                    table.mailboxes(),
                    table.timeout(),
                    table.policy(),
                    table.maxPending());
        } catch (RuntimeException | LinkageError e) {
            throw new Failure(
                    "the handler " + handler.getClass().getName() + " is broken: " + Failure.describe(e)
                            + "; mend or remove its jar",
                    e);
        }
    }
}
