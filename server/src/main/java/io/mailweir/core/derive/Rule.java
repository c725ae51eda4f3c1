package io.mailweir.core.derive;

import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A pure function from an entity to one of its facts.
 *
 * @param declared the names of the facts that it may read
 * @param maxChars how long its value may be as JSON
 */
public record Rule<E>(
        String name,
        int version,
        Set<String> declared,
        int maxChars,
        BiFunction<E, Trail, @Nullable Object> function) {}
