package io.mailweir.core;

import com.fasterxml.jackson.annotation.JsonValue;
import io.mailweir.api.Term;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The one JSON dialect of the API, the events and the store: snake_case, RFC 3339 times and terms by their ids. */
public final class Json {
    public static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .addMixIn(Term.class, TermById.class)
            .build();

    private interface TermById {
        @JsonValue
        @SuppressWarnings("unused") // Jackson takes the annotation from here for Term.id()
        String id();
    }

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** A record as a JSON object, to which more can be added. */
    public static ObjectNode object(Record value) {
        return MAPPER.valueToTree(value);
    }

    public static String write(Object value) {
        return MAPPER.writeValueAsString(value);
    }

    public static <T> T read(String json, Class<T> type) {
        return MAPPER.readValue(json, type);
    }
}
