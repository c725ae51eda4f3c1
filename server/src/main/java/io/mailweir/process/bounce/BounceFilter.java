package io.mailweir.process.bounce;

import static java.util.stream.Collectors.joining;

import io.mailweir.api.Reason;
import io.mailweir.api.Term;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some of an address's scoring bounces.
 *
 * @param reasons empty for every one
 * @param disablingUnder only those that may disable under this trust, or null for all
 */
record BounceFilter(Set<Reason> reasons, Evidence.@Nullable Trust disablingUnder) {
    boolean passes(Bounce bounce) {
        return (reasons.isEmpty() || reasons.contains(bounce.details().reason()))
                && (disablingUnder == null || bounce.proof().disablesUnder(disablingUnder));
    }

    /** The same as conditions to append to a query. Joining the reason to nothing keeps SQLite on the address's index. */
    String sql() {
        Evidence.Trust trust = disablingUnder;
        return (reasons.isEmpty() ? "" : " AND reason || '' IN " + literals(reasons.stream()))
                + (trust == null
                        ? ""
                        : " AND (may_disable OR evidence IN "
                                + literals(Stream.of(Evidence.values()).filter(each -> each.disablesUnder(trust)))
                                + ")");
    }

    private static String literals(Stream<? extends Term> terms) {
        return terms.map(Term::id).sorted().collect(joining("', '", "('", "')"));
    }
}
