package io.mailweir.core.derive;

import java.util.Set;
import java.util.function.BiFunction;

/**
 * A pure function from an entity to one of its facts.
 *
 * @param declared the names of the facts that it may read
 */
public record Rule<E>(String name, int version, Set<String> declared, BiFunction<E, Trail, Value> function) {}
