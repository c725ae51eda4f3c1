package io.mailweir.access.http;

import io.mailweir.core.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A request's JSON object. Each accessor refuses a missing or mistyped field by its name. */
final class Body {
    private final JsonNode json;

    private Body(JsonNode json) {
        this.json = json;
    }

    static Body parse(byte[] bytes, List<String> fields) {
        JsonNode json;
        try {
            json = bytes.length == 0 ? Json.object() : Json.MAPPER.readTree(bytes);
        } catch (JacksonException e) {
            throw Problem.badRequest("the body is not JSON: " + e.getOriginalMessage());
        }
        if (!json.isObject() || !fields.containsAll(json.propertyNames())) {
            throw Problem.badRequest(
                    "the body must be a JSON object with no other fields than " + String.join(", ", fields));
        }
        return new Body(json);
    }

    boolean has(String field) {
        return json.hasNonNull(field);
    }

    String text(String field, int maxChars) {
        JsonNode value = json.path(field);
        if (!value.isString() || value.stringValue().length() > maxChars) {
            throw Problem.badRequest(field + " must be a string of at most " + maxChars + " characters");
        }
        return value.stringValue();
    }

    int number(String field, int min, int max) {
        JsonNode value = json.path(field);
        if (!value.isInt() || value.intValue() < min || value.intValue() > max) {
            throw Problem.badRequest(field + " must be a number from " + min + " to " + max);
        }
        return value.intValue();
    }

    boolean flag(String field) {
        if (has(field) && !json.path(field).isBoolean()) {
            throw Problem.badRequest(field + " must be true or false");
        }
        return has(field) && json.path(field).booleanValue();
    }

    @Nullable
    Boolean flagOrNull(String field) {
        return has(field) ? flag(field) : null;
    }

    List<String> texts(String field, int maxCount) {
        JsonNode value = json.path(field);
        if (!value.isArray() || value.size() > maxCount || !value.valueStream().allMatch(JsonNode::isString)) {
            throw Problem.badRequest(field + " must be a list of at most " + maxCount + " strings");
        }
        return value.valueStream().map(JsonNode::stringValue).toList();
    }
}
