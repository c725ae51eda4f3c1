package io.mailweir.access.http;

import io.javalin.http.HandlerType;
import io.mailweir.core.token.Scope;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One operation of the API.
 *
 * @param scopes the token must allow one of these; empty where no token is needed
 * @param parameters the names that the query may hold. Any other is refused, since ignoring a filter would mislead.
 */
public record Route(HandlerType method, String path, List<Scope> scopes, List<String> parameters, Handler handler) {
    /** For a page that people reach by a link, to which mail programs add their own parameters. */
    static final String ANY_QUERY = "*";

    interface Handler {
        void handle(Call call) throws IOException, InterruptedException;
    }

    /** This route, which a token with the other scope may call too. */
    Route orWith(Scope other) {
        return new Route(
                method, path, Stream.concat(scopes.stream(), Stream.of(other)).toList(), parameters, handler);
    }

    private static List<Scope> needing(@Nullable Scope scope) {
        return scope == null ? List.of() : List.of(scope);
    }

    static Route get(String path, @Nullable Scope scope, Handler handler, String... parameters) {
        return new Route(HandlerType.GET, path, needing(scope), List.of(parameters), handler);
    }

    static Route post(String path, @Nullable Scope scope, Handler handler, String... parameters) {
        return new Route(HandlerType.POST, path, needing(scope), List.of(parameters), handler);
    }

    static Route put(String path, Scope scope, Handler handler) {
        return new Route(HandlerType.PUT, path, needing(scope), List.of(), handler);
    }

    static Route patch(String path, Scope scope, Handler handler) {
        return new Route(HandlerType.PATCH, path, needing(scope), List.of(), handler);
    }

    static Route delete(String path, Scope scope, Handler handler) {
        return new Route(HandlerType.DELETE, path, needing(scope), List.of(), handler);
    }
}
