package io.mailweir.access.console;

import static java.util.stream.Collectors.joining;

import io.mailweir.core.token.Scope;
import java.util.List;
import java.util.stream.Stream;

/**
 * What every page shows around its content.
 *
 * @param here the page's own relative URL
 * @param notice what the last change has done, or empty
 */
public record Frame(String title, String here, String notice, String csrf, List<Scope> scopes) {
    public boolean may(Scope needed) {
        return scopes.stream().anyMatch(scope -> scope.includes(needed));
    }

    public boolean writes() {
        return may(Scope.WRITE);
    }

    public boolean administers() {
        return may(Scope.ADMIN);
    }

    /** Whether this is one of some pages, whatever its query. */
    public boolean isOn(String names) {
        return List.of(names.split(" ", -1)).contains(here.replaceFirst("\\?.*", ""));
    }

    /** This page with one parameter changed, and from the start of its list. */
    public String with(String name, String value) {
        String[] parts = here.split("\\?", 2);
        Stream<String> kept = Stream.of(parts.length == 2 ? parts[1].split("&") : new String[0])
                .filter(pair -> !pair.startsWith(name + "=") && !pair.startsWith("cursor="));
        return parts[0] + "?"
                + Stream.concat(kept, Stream.of(Links.query(name, value)))
                        .filter(pair -> !pair.isEmpty())
                        .collect(joining("&"));
    }
}
