package io.mailweir.core.derive;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import io.mailweir.core.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** The value of one fact. It is JSON, and changes between text, tree and object only when someone asks for a form that it does not have yet. */
public final class Value {
    /** The value of a fact that does not apply. */
    public static final Value NONE = new Value("null", NullNode.getInstance(), null);

    // Two threads may both work out a missing form, and then get equal ones.
    private volatile @Nullable String text;
    private volatile @Nullable JsonNode tree;
    private final @Nullable Object object;

    private Value(@Nullable String text, @Nullable JsonNode tree, @Nullable Object object) {
        this.text = text;
        this.tree = tree;
        this.object = object;
    }

    /** For any object. Readers get what the JSON reads back as, just as they will from the store. */
    public static Value copyOf(@Nullable Object object) {
        String text = Json.MAPPER.writeValueAsString(object);
        return new Value(text, Json.MAPPER.readTree(text), null);
    }

    /** For an immutable object that reads back from its JSON as it was, so that readers can have it as it is. */
    public static Value sharing(@Nullable Object object) {
        return object == null ? NONE : new Value(Json.write(object), null, object);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Value stored(JsonNode tree) {
        return new Value(null, tree, null);
    }

    @JsonValue
    @JsonRawValue
    public String text() {
        String known = text;
        if (known == null) {
            known = Json.write(tree());
            text = known;
        }
        return known;
    }

    public JsonNode tree() {
        JsonNode known = tree;
        if (known == null) {
            known = Json.MAPPER.readTree(requireNonNull(text));
            tree = known;
        }
        return known;
    }

    boolean isNone() {
        return object == null && tree().isNull();
    }

    <T> Optional<T> as(Class<T> type) {
        if (isNone()) {
            return Optional.empty();
        }
        return Optional.of(type.isInstance(object) ? type.cast(object) : Json.MAPPER.treeToValue(tree(), type));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Value that && (text().equals(that.text()) || tree().equals(that.tree()));
    }

    @Override
    public int hashCode() {
        return tree().hashCode();
    }
}
