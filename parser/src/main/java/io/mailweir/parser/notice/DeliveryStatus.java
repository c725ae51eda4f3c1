package io.mailweir.parser.notice;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Kind;
import io.mailweir.parser.mime.Header;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the machine-readable part of a delivery report (RFC 3464 section 2.3). */
final class DeliveryStatus {
    private static final Pattern FIELD = Pattern.compile("([A-Za-z][\\w-]*+)[ \\t]*+:(.*+)");

    private DeliveryStatus() {}

    static List<Outcome> read(String report) {
        List<Outcome> outcomes = new ArrayList<>();
        for (String block : report.split("\n\n", -1)) {
            Header fields = fields(block);
            String last = address(fields.first("final-recipient"));
            String original = address(fields.first("original-recipient"));
            Kind kind = kind(requireNonNullElse(fields.first("action"), ""));
            if (kind != null && (last != null || original != null)) {
                Diagnosis diagnosis = Diagnosis.of(fields.first("status"), value(fields.first("diagnostic-code")));
                boolean forwarded = original != null && !original.equalsIgnoreCase(last);
                outcomes.add(new Outcome(
                        kind, diagnosis.about(original != null ? original : last, forwarded ? last : null)));
            }
        }
        return outcomes;
    }

    private static Header fields(String block) {
        return new Header(block.replace("\n ", " ")
                .replace("\n\t", " ")
                .lines()
                .map(FIELD::matcher)
                .filter(Matcher::matches)
                .map(field -> new Header.Field(
                        field.group(1).toLowerCase(Locale.ROOT), field.group(2).strip()))
                .toList());
    }

    private static @Nullable Kind kind(String action) {
        return switch (action.toLowerCase(Locale.ROOT)) {
            case "failed" -> Kind.BOUNCE;
            case "delayed" -> Kind.DELAY;
            case "delivered", "relayed", "expanded" -> Kind.DELIVERED;
            default -> null;
        };
    }

    /** A field's value without the type in front, such as "rfc822;" or "smtp;". */
    private static String value(@Nullable String field) {
        return field == null ? "" : field.substring(field.indexOf(';') + 1).strip();
    }

    private static @Nullable String address(@Nullable String field) {
        String address = value(field).replace("<", "").replace(">", "");
        return address.contains("@") ? address : null;
    }
}
