package io.mailweir.core.derive;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All the facts of one entity, by name. They are stored together, since a row for each costs four times as much. */
public record Bundle(Map<String, Entry> facts) {
    public static final Bundle EMPTY = new Bundle(Map.of());

    /**
     * What one run of a rule gave.
     *
     * @param value {@link Value#NONE} where the fact does not apply, or the rule failed
     */
    public record Entry(
            int version,
            Value value,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String error,

            List<Source> reads) {
        public Entry {
            value = requireNonNullElse(value, Value.NONE); // Jackson gives a JSON null as null
        }

        /** Whether a reader would see no difference. */
        boolean hasValueOf(@Nullable Entry other) {
            return other == null ? value.isNone() : value.equals(other.value);
        }
    }

    public <T> Optional<T> value(String name, Class<T> type) {
        Entry entry = facts.get(name);
        return entry == null ? Optional.empty() : entry.value.as(type);
    }

    /** The names of the facts whose values differ. */
    public Set<String> changedSince(Bundle before) {
        Set<String> changed = new HashSet<>();
        facts.forEach((name, entry) -> {
            if (!entry.hasValueOf(before.facts.get(name))) {
                changed.add(name);
            }
        });
        before.facts.forEach((name, entry) -> {
            if (!entry.hasValueOf(facts.get(name))) {
                changed.add(name);
            }
        });
        return changed;
    }

    Set<Source> indexedReads() {
        Set<Source> sources = new HashSet<>();
        facts.values()
                .forEach(entry -> entry.reads.stream().filter(Source::isIndexed).forEach(sources::add));
        return sources;
    }
}
