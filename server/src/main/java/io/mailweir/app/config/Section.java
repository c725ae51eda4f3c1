package io.mailweir.app.config;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One table of the configuration, with the environment laid over it. It refuses keys that it was not told of. */
final class Section {
    /**
     * Where settings come from.
     *
     * @param name the file as errors call it
     * @param folder what the file's relative paths start from
     */
    record Source(String name, Path folder, Map<String, String> environment) {}

    private final Source source;
    private final JsonNode table;
    private final String prefix;

    Section(Source source, JsonNode table, String prefix, String... keys) {
        this.source = source;
        this.table = table;
        this.prefix = prefix;
        List<String> valid = List.of(keys);
        for (String key : table.propertyNames()) {
            if (!valid.contains(key)) {
                throw new ConfigException(source.name() + ": unknown key " + prefix + key
                        + "; the nearest valid one is " + prefix + nearest(key.toLowerCase(Locale.ROOT), valid));
            }
        }
        refuseMisspeltVariables(valid.stream().map(this::variable).toList());
    }

    /** Only a near miss is refused, since Kubernetes and others set variables with our prefix too. */
    private void refuseMisspeltVariables(List<String> valid) {
        for (String name : source.environment().keySet()) {
            if (name.startsWith(variable("")) && !valid.contains(name) && distance(name, nearest(name, valid)) <= 2) {
                throw new ConfigException(
                        "unknown variable " + name + "; the nearest valid one is " + nearest(name, valid));
            }
        }
    }

    private static String nearest(String word, List<String> valid) {
        return Collections.min(valid, Comparator.comparingInt(other -> distance(word, other)));
    }

    private static int distance(String one, String other) {
        return LevenshteinDistance.getDefaultInstance().apply(one, other);
    }

    Section section(String key, String... keys) {
        if (table.has(key) && !table.get(key).isObject()) {
            throw wrong(key, "expected a table, written [" + key + "]");
        }
        return new Section(source, table.path(key), prefix + key + ".", keys);
    }

    /** The tables of {@code [[key]]}. Errors count them from 1. */
    List<Section> sections(String key, String... keys) {
        List<Section> sections = new ArrayList<>();
        tables(key)
                .forEach(each -> sections.add(
                        new Section(source, each, prefix + key + "." + (sections.size() + 1) + ".", keys)));
        return sections;
    }

    private JsonNode tables(String key) {
        JsonNode tables = table.path(key);
        if (table.has(key) && !(tables.isArray() && tables.valueStream().allMatch(JsonNode::isObject))) {
            throw wrong(key, "expected a list of tables, each written [[" + prefix + key + "]]");
        }
        return tables;
    }

    boolean has(String key) {
        return table.has(key);
    }

    /** The tables of {@code [[key]]}, by the name that each must have. */
    Map<String, Section> namedSections(String key, String... keys) {
        Map<String, Section> sections = new LinkedHashMap<>();
        for (JsonNode each : tables(key)) {
            String name = new Section(source, each, key + ".", keys).required("name", Values::name);
            if (sections.put(name, new Section(source, each, key + "." + name + ".", keys)) != null) {
                throw wrong(key, "two are named " + name + "; rename one");
            }
        }
        return sections;
    }

    <T> Optional<T> get(String key, Function<String, T> reader) {
        String override = override(key);
        if (override == null && !table.has(key)) {
            return Optional.empty();
        }
        return Optional.of(read(key, override != null ? override : scalar(key, table.get(key)), reader));
    }

    <T> T required(String key, Function<String, T> reader) {
        return get(key, reader).orElseThrow(() -> wrong(key, "it is missing"));
    }

    /** The key that turns its table on, and without which the table's others would do nothing. */
    <T> Optional<T> leading(String key, Function<String, T> reader) {
        return table.isEmpty() ? get(key, reader) : Optional.of(required(key, reader));
    }

    /** A list. One value counts as a list of one, and the environment separates values by commas. */
    <T> Optional<List<T>> list(String key, Function<String, T> reader) {
        String override = override(key);
        if (override == null && !table.has(key)) {
            return Optional.empty();
        }
        JsonNode value = table.path(key);
        Stream<String> texts = override != null
                ? Stream.of(override.split(","))
                : (value.isArray() ? value.valueStream() : Stream.of(value)).map(item -> scalar(key, item));
        return Optional.of(texts.map(text -> read(key, text, reader)).toList());
    }

    /**
     * A list that narrows something down. When the key is left out, nothing is narrowed. An empty list is refused, since it could
     * mean all or none.
     */
    <T> List<T> filter(String key, Function<String, T> reader) {
        Optional<List<T>> values = list(key, reader);
        if (values.filter(List::isEmpty).isPresent()) {
            throw wrong(key, "the list is empty; name something, or leave the key out to mean all");
        }
        return values.orElse(List.of());
    }

    /** Makes a path absolute. In the file it is relative to the file, and in the environment to the working folder. */
    Path resolve(String key, Path path) {
        Path expanded = path.startsWith("~")
                ? Path.of(home(source.environment()) + path.toString().substring(1))
                : path;
        return (override(key) != null ? expanded : source.folder().resolve(expanded))
                .toAbsolutePath()
                .normalize();
    }

    Optional<Path> path(String key) {
        return get(key, text -> resolve(key, Path.of(text)));
    }

    static String home(Map<String, String> environment) {
        return environment.getOrDefault("HOME", System.getProperty("user.home"));
    }

    ConfigException wrong(String key, String problem) {
        return new ConfigException(
                (override(key) != null ? variable(key) : source.name() + ": " + prefix + key) + ": " + problem);
    }

    private <T> T read(String key, String text, Function<String, T> reader) {
        try {
            return reader.apply(text.strip());
        } catch (IllegalArgumentException e) {
            throw wrong(key, requireNonNullElse(e.getMessage(), "it cannot be read"));
        }
    }

    private String scalar(String key, JsonNode value) {
        if (!value.isValueNode()) {
            throw wrong(key, "expected a single value");
        }
        return value.asString();
    }

    private @Nullable String override(String key) {
        String value = source.environment().get(variable(key));
        return value == null || value.isBlank() ? null : value;
    }

    private String variable(String key) {
        return "MAILWEIR_" + (prefix + key).toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
    }
}
