package io.mailweir.access.http;

import io.javalin.http.HandlerType;
import io.mailweir.access.token.Scope;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One operation of the API.
 *
 * @param scope what the token must allow, or null where none is needed
 * @param parameters the names that the query may hold. Any other is refused, since ignoring a filter would mislead.
 */
public record Route(
        HandlerType method, String path, @Nullable Scope scope, List<String> parameters, Handler handler) {
    /** For a page that people reach by a link, to which mail programs add their own parameters. */
    static final String ANY_QUERY = "*";

    interface Handler {
        void handle(Call call) throws IOException, InterruptedException;
    }

    static Route get(String path, @Nullable Scope scope, Handler handler, String... parameters) {
        return new Route(HandlerType.GET, path, scope, List.of(parameters), handler);
    }

    static Route post(String path, @Nullable Scope scope, Handler handler, String... parameters) {
        return new Route(HandlerType.POST, path, scope, List.of(parameters), handler);
    }

    static Route put(String path, Scope scope, Handler handler) {
        return new Route(HandlerType.PUT, path, scope, List.of(), handler);
    }

    static Route patch(String path, Scope scope, Handler handler) {
        return new Route(HandlerType.PATCH, path, scope, List.of(), handler);
    }

    static Route delete(String path, Scope scope, Handler handler) {
        return new Route(HandlerType.DELETE, path, scope, List.of(), handler);
    }
}
