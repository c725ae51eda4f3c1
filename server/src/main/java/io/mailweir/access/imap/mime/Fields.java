package io.mailweir.access.imap.mime;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.james.mime4j.stream.NameValuePair;
import org.apache.james.mime4j.stream.RawBody;
import org.apache.james.mime4j.stream.RawField;
import org.apache.james.mime4j.stream.RawFieldParser;
import org.jspecify.annotations.Nullable;

/** A header, as its fields were written. */
public record Fields(List<Field> all) {
    /** Its text has its name, its folds and its line end. */
    public record Field(String name, String text) {
        static Field of(String text) {
            return new Field(
                    text.substring(0, Math.max(0, text.indexOf(':'))).strip().toUpperCase(Locale.ROOT), text);
        }

        public String value() {
            return text.substring(text.indexOf(':') + 1).replace("\r\n", "").replaceFirst("^[ \t]+", "");
        }
    }

    /** A value such as Content-Type's. */
    public record Parameterised(String value, List<Map.Entry<String, String>> parameters) {
        public @Nullable String get(String name) {
            return parameters.stream()
                    .filter(each -> each.getKey().equalsIgnoreCase(name))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse(null);
        }
    }

    public List<String> values(String name) {
        return all.stream()
                .filter(field -> field.name().equalsIgnoreCase(name))
                .map(Field::value)
                .toList();
    }

    public @Nullable String first(String name) {
        return values(name).stream().findFirst().orElse(null);
    }

    public @Nullable String last(String name) {
        return values(name).reversed().stream().findFirst().orElse(null);
    }

    public Optional<Parameterised> parameterised(String name) {
        return Optional.ofNullable(first(name)).map(text -> {
            RawBody body = RawFieldParser.DEFAULT.parseRawBody(new RawField(name, text));
            return new Parameterised(
                    body.getValue(),
                    body.getParams().stream()
                            .filter(each ->
                                    each.getValue() != null && !each.getName().isEmpty())
                            .map((NameValuePair each) -> Map.entry(each.getName(), each.getValue()))
                            .toList());
        });
    }
}
