package io.mailweir.access.imap.mime;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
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
        return Optional.ofNullable(first(name)).map(Parameterised::of);
    }

    /** In lower case. */
    public String transferEncoding() {
        return parameterised("Content-Transfer-Encoding")
                .map(Parameterised::value)
                .orElse("")
                .toLowerCase(Locale.ROOT);
    }

    /** The addresses of a field as ENVELOPE has them, each with its name and in brackets. */
    public List<String> addresses(String name) {
        return values(name).stream()
                .flatMap(value -> AddressList.of(value).stream())
                .filter(entry -> entry.host() != null)
                .map(entry -> requireNonNullElse(entry.name(), "") + " <" + entry.mailbox() + "@" + entry.host() + ">")
                .toList();
    }
}
