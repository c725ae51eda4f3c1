package io.mailweir.app.cli;

import static java.util.Objects.requireNonNull;

import io.mailweir.api.Term;
import io.mailweir.app.config.ConfigException;
import io.mailweir.app.config.Values;
import io.mailweir.client.ApiClient;
import io.mailweir.client.ApiException;
import io.mailweir.core.BadInput;
import io.mailweir.core.Failure;
import io.mailweir.core.Json;
import io.mailweir.core.Times;
import io.mailweir.core.Url;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A command that operates a running service through its API. */
abstract class RemoteCommand extends ConfiguredCommand {
    private static final int PAGE = 1_000;

    /** An erasure reads through whole tables. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    interface Exchange<T> {
        T with(ApiClient api) throws IOException, InterruptedException;
    }

    @Option(
            names = "--url",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The service. Default: MAILWEIR_URL, or else http.listen.")
    private @Nullable String url;

    @Option(
            names = "--token",
            scope = CommandLine.ScopeType.INHERIT,
            description = "Default: MAILWEIR_TOKEN, or else the admin token.")
    private @Nullable String token;

    @Option(names = "--json", scope = CommandLine.ScopeType.INHERIT, description = "Print JSON, as the API gives it.")
    private boolean json;

    RemoteCommand(Terminal terminal) {
        super(terminal);
    }

    final <T> T ask(Exchange<T> exchange) {
        Url service = service();
        try (var api = new ApiClient(
                service.uri(),
                given(token, "MAILWEIR_TOKEN")
                        .orElseGet(() -> clientConfig().adminToken().read()),
                PATIENCE)) {
            return exchange.with(api);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("interrupted", e);
        } catch (ApiException e) {
            throw new Failure(requireNonNull(e.getMessage()), e);
        } catch (IOException e) {
            throw new Failure(
                    "cannot reach Mailweir at " + service + ": " + Failure.describe(e)
                            + "; start it with `mailweir serve`, or pass --url",
                    e);
        }
    }

    /** Prints an answer as JSON when that was asked for, and else for people. */
    final void print(JsonNode answer, Consumer<JsonNode> forPeople) {
        if (json) {
            terminal.json(answer);
        } else {
            forPeople.accept(answer);
        }
    }

    /** Prints up to {@code limit} items of a list, from as many pages as that takes. The path ends in ? or &amp;. */
    final void printList(String path, int limit, String whenEmpty, String... columns) {
        if (limit < 1) {
            throw new ConfigException("--limit must be at least 1");
        }
        ObjectNode list = Json.object();
        ArrayNode items = list.putArray("items");
        ask(api -> {
            do {
                String cursor = ApiClient.encode(list.path("next").asString(""));
                JsonNode page = api.get(path + "limit=" + Math.min(PAGE, limit - items.size()) + "&cursor=" + cursor);
                page.path("items").forEach(items::add);
                list.set("next", page.path("next"));
            } while (list.hasNonNull("next") && items.size() < limit);
            return list;
        });
        print(list, _ -> {
            if (items.isEmpty()) {
                terminal.line(whenEmpty);
            } else {
                Table.print(terminal, items, columns);
            }
            if (list.hasNonNull("next")) {
                terminal.note("There are more; --limit shows them.");
            }
        });
    }

    /** Writes an answer that is not JSON to standard output. */
    final void copy(String path) {
        ask(api -> {
            try (InputStream answer = api.download(path)) {
                return answer.transferTo(terminal.out());
            }
        });
    }

    /** An id or address as a part of a path. */
    static String segment(String argument) {
        if (argument.isBlank()) {
            throw new ConfigException("an argument is empty");
        }
        return ApiClient.encode(argument);
    }

    /** Whether the service is the one of the configuration, rather than one that was named. */
    final boolean isLocal() {
        return given(url, "MAILWEIR_URL").isEmpty();
    }

    /** A query's parameter with its ampersand, or nothing. */
    static String parameter(String name, @Nullable String value) {
        return value == null ? "" : name + "=" + ApiClient.encode(value) + "&";
    }

    /** Refuses a word that is not of the vocabulary, as wrong usage. */
    static <T extends Enum<T> & Term> String term(String option, Class<T> vocabulary, String word) {
        try {
            return Term.of(vocabulary, word).id();
        } catch (IllegalArgumentException e) {
            throw new ConfigException(option + ": " + e.getMessage());
        }
    }

    /** An option's time, date, or duration for so long ago, as the API takes it. */
    static @Nullable String time(String option, @Nullable String text) {
        if (text == null) {
            return null;
        }
        try {
            return (text.matches("\\d+ ?[a-zA-Z]+")
                            ? Clock.systemUTC().instant().minus(Values.duration(text))
                            : Times.parse(option, text))
                    .toString();
        } catch (BadInput | IllegalArgumentException e) {
            throw new ConfigException(
                    option + " must be a time such as 2026-01-05T09:00Z, a date, or a duration such as 3h");
        }
    }

    final Url service() {
        try {
            return Url.parse(
                    given(url, "MAILWEIR_URL")
                            .orElseGet(() -> "http://" + clientConfig().http().local()),
                    "http",
                    "https");
        } catch (IllegalArgumentException e) {
            throw new ConfigException("--url: " + e.getMessage());
        }
    }

    private Optional<String> given(@Nullable String option, String variable) {
        return Optional.ofNullable(
                        option != null ? option : terminal.environment().get(variable))
                .map(String::strip)
                .filter(value -> !value.isEmpty());
    }
}
