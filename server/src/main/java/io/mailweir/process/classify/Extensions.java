package io.mailweir.process.classify;

import io.mailweir.api.Extension;
import io.mailweir.api.Fact;
import io.mailweir.core.Failure;
import io.mailweir.core.derive.Rule;
import io.mailweir.core.derive.Rules;
import io.mailweir.core.derive.Value;
import io.mailweir.parser.BuiltIn;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The built-in extensions and the user's, as rules for the deriver. */
public final class Extensions {
    private static final int MAX_VALUE_CHARS = 65_536;
    private static final Set<String> BUILT_IN =
            BuiltIn.extensions().stream().map(each -> each.fact().name()).collect(Collectors.toUnmodifiableSet());

    private final Map<String, String> classNames = new HashMap<>();
    private final Rules<ExtensionInput> rules;
    private final Set<String> read;
    private final SortedMap<String, Integer> versions = new TreeMap<>();

    /** Throws a {@link Failure} when they do not fit together. */
    public Extensions(List<? extends Extension<?>> added) {
        rules = new Rules<>(Stream.concat(BuiltIn.extensions().stream(), added.stream())
                .map(this::rule)
                .toList());
        rules.all().forEach(rule -> versions.put(rule.name(), rule.version()));
        read = rules.all().stream().flatMap(rule -> rule.declared().stream()).collect(Collectors.toUnmodifiableSet());
    }

    private Rule<ExtensionInput> rule(Extension<?> extension) {
        try {
            String name = extension.fact().name();
            if (name.equals("conversation")) {
                throw new IllegalArgumentException("the name conversation is taken");
            }
            classNames.put(name, extension.getClass().getName());
            return new Rule<>(
                    name,
                    extension.version(),
                    extension.reads().stream().map(Fact::name).collect(Collectors.toUnmodifiableSet()),
                    (input, trail) -> valueOf(name, extension.derive(new RecordingReader(input, trail))));
        } catch (RuntimeException | LinkageError e) {
            throw new Failure(
                    "the extension " + extension.getClass().getName() + " is broken: " + Failure.describe(e)
                            + "; mend or remove its jar",
                    e);
        }
    }

    /** The built-in facts are records that the parser has bounded. A user's value can be anything. */
    private static Value valueOf(String fact, @Nullable Object derived) {
        if (isBuiltIn(fact)) {
            return Value.sharing(derived);
        }
        Value value = Value.copyOf(derived);
        if (value.text().length() > MAX_VALUE_CHARS) {
            throw new Failure("its value is longer than " + MAX_VALUE_CHARS + " characters of JSON");
        }
        return value;
    }

    public static boolean isBuiltIn(String fact) {
        return BUILT_IN.contains(fact);
    }

    public Rules<ExtensionInput> rules() {
        return rules;
    }

    /** Whether any extension may read a fact. */
    public boolean reads(String fact) {
        return read.contains(fact);
    }

    /** The class that makes a fact, or null when its jar is gone. */
    public @Nullable String makerOf(String fact) {
        return classNames.get(fact);
    }

    /** By the names of their facts. */
    public SortedMap<String, Integer> versions() {
        return Collections.unmodifiableSortedMap(versions);
    }
}
