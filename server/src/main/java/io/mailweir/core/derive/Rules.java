package io.mailweir.core.derive;

import io.mailweir.core.Failure;
import io.mailweir.core.Texts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Brings an entity's facts up to date. A rule runs only if it is new, or something that it read has changed. */
public final class Rules<E> {
    private static final int MAX_ERROR_CHARS = 500;

    private final Map<String, Rule<E>> inOrder = new LinkedHashMap<>();
    private final LongAdder runs = new LongAdder();

    /** Throws a {@link Failure} for two rules of one name, a read of a fact that none makes, or a cycle. */
    public Rules(List<Rule<E>> rules) {
        Map<String, Rule<E>> byName = new LinkedHashMap<>();
        for (Rule<E> rule : rules) {
            if (byName.put(rule.name(), rule) != null) {
                throw new Failure("two extensions make the fact " + rule.name() + "; remove or rename one");
            }
        }
        rules.forEach(rule -> place(rule, byName, new ArrayList<>()));
    }

    private void place(Rule<E> rule, Map<String, Rule<E>> byName, List<String> path) {
        if (path.contains(rule.name())) {
            throw new Failure("extensions read each other in a cycle: "
                    + String.join(" -> ", path.subList(path.indexOf(rule.name()), path.size())) + " -> " + rule.name()
                    + "; remove one of those reads");
        }
        if (inOrder.containsKey(rule.name())) {
            return;
        }
        path.add(rule.name());
        for (String name : new TreeSet<>(rule.declared())) {
            Rule<E> read = byName.get(name);
            if (read == null) {
                throw new Failure("the extension of " + rule.name() + " reads the fact " + name
                        + ", which none makes; add that one too");
            }
            place(read, byName, path);
        }
        path.removeLast();
        inOrder.put(rule.name(), rule);
    }

    public Collection<Rule<E>> all() {
        return inOrder.values();
    }

    /** How often a rule has run on this node. */
    public long runs() {
        return runs.sum();
    }

    /** Runs every rule. */
    public Bundle deriveAll(E entity, Bundle before) {
        return derive(entity, before, (_, _) -> true);
    }

    /** Runs the rules that read one of these sources, and then those that read a fact which came out differently. */
    public Bundle update(E entity, Bundle before, Set<Source> changed) {
        return derive(
                entity,
                before,
                (last, changedFacts) -> last.reads().stream()
                        .anyMatch(source -> changed.contains(source) || changedFacts.contains(source)));
    }

    private Bundle derive(E entity, Bundle before, BiPredicate<Bundle.Entry, Set<Source>> isStale) {
        var after = new Bundle(new LinkedHashMap<>());
        Set<Source> changedFacts = new HashSet<>();
        for (Rule<E> rule : inOrder.values()) {
            Bundle.Entry last = before.facts().get(rule.name());
            boolean current = last != null && last.version() == rule.version() && !isStale.test(last, changedFacts);
            Bundle.Entry next = last != null && current ? last : run(rule, entity, after, last);
            after.facts().put(rule.name(), next);
            if (!next.hasValueOf(last)) {
                changedFacts.add(Source.fact(rule.name()));
            }
        }
        return after;
    }

    private Bundle.Entry run(Rule<E> rule, E entity, Bundle own, Bundle.@Nullable Entry last) {
        runs.increment();
        var trail = new Trail(rule.declared(), own);
        Value value = Value.NONE;
        String error = null;
        try {
            value = rule.function().apply(entity, trail);
        } catch (Trail.Gone e) {
            if (last != null) {
                return last;
            }
            error = e.getMessage();
        } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
            error = Texts.cut(e instanceof Failure ? e.getMessage() : e.toString(), MAX_ERROR_CHARS);
        }
        Failure failure = trail.failure();
        if (failure != null && !(failure instanceof Trail.Gone)) {
            throw failure;
        }
        return failure != null && last != null ? last : new Bundle.Entry(rule.version(), value, error, trail.reads());
    }
}
