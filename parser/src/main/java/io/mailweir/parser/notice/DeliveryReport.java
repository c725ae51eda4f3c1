package io.mailweir.parser.notice;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Kind;
import io.mailweir.api.Reason;
import io.mailweir.api.Recipient;
import io.mailweir.parser.mime.Charsets;
import io.mailweir.parser.mime.Header;
import io.mailweir.parser.wording.Sign;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a delivery report (RFC 3464 and 6533), or of a read notice (RFC 8098). */
final class DeliveryReport {
    private static final Set<String> PER_RECIPIENT = Set.of(
            "original-recipient", "final-recipient", "action", "status", "diagnostic-code", "x-actual-recipient");
    private static final Pattern CODE_POINT = Pattern.compile("\\\\x\\{(\\p{XDigit}{2,5}+)}");

    private final Context context;

    private DeliveryReport(Context context) {
        this.context = context;
    }

    static Optional<Finding> read(Context context) {
        Author author = context.author();
        Map<String, String> parts = context.layout().reports();
        // Some mail programs keep a report's parts when a person forwards it.
        if (!author.isReport() && !author.isMailSystem() && !author.isAutomatic() && author.isQuoting()) {
            return Optional.empty();
        }
        if (parts.containsKey("disposition-notification")) {
            return Optional.of(readNotice(FieldBlock.all(parts.get("disposition-notification"))));
        }
        var report = new DeliveryReport(context);
        Optional<Finding> finding = report.read(parts.getOrDefault("delivery-status", ""));
        boolean trustsText = author.isReport() || author.isMailSystem() || (author.hasRole() && !author.isQuoting());
        return finding.isPresent() || !trustsText
                ? finding
                : report.read(context.layout().text());
    }

    private static Finding readNotice(Header fields) {
        String address = address(
                fields.has("original-recipient")
                        ? fields.first("original-recipient")
                        : fields.first("final-recipient"));
        var recipient = new Recipient(address, null, null, null, Reason.UNKNOWN, fields.first("disposition"), null);
        return new Finding(
                Kind.DELIVERED,
                address == null ? List.of() : List.of(recipient),
                fields.messageId("original-message-id"));
    }

    private Optional<Finding> read(String text) {
        List<Header> groups = groups(FieldBlock.all(text));
        List<Outcome> outcomes = new ArrayList<>();
        for (Header fields : groups) {
            Kind kind = kind(fields);
            if (kind != null) {
                outcomes.addAll(recipients(fields, kind, groups.size()).stream()
                        .map(recipient -> new Outcome(kind, recipient))
                        .toList());
            }
        }
        return Finding.worstOf(outcomes);
    }

    /** A recipient's fields end where one of them comes again, since empty lines cannot be relied on. */
    private static List<Header> groups(Header all) {
        List<Header.Field> fields = all.fields().stream()
                .filter(field -> PER_RECIPIENT.contains(field.name()))
                .toList();
        List<Header> groups = new ArrayList<>();
        int start = 0;
        for (int i = 1; i <= fields.size(); i++) {
            var group = new Header(fields.subList(start, i));
            if (i == fields.size() || group.has(fields.get(i).name()) || beginsNext(group, fields, i)) {
                groups.add(group);
                start = i;
            }
        }
        groups.removeIf(group -> !group.has("final-recipient") && !group.has("original-recipient"));
        return groups;
    }

    /** Original-Recipient is optional, so it can be the first of its name and still belong to the next recipient. */
    private static boolean beginsNext(Header group, List<Header.Field> fields, int at) {
        return fields.get(at).name().equals("original-recipient")
                && group.has("final-recipient")
                && group.has("action")
                && at + 1 < fields.size()
                && fields.get(at + 1).name().equals("final-recipient");
    }

    private @Nullable Kind kind(Header fields) {
        String action = requireNonNullElse(fields.first("action"), "").toLowerCase(Locale.ROOT);
        String status = requireNonNullElse(Codes.status(requireNonNullElse(fields.first("status"), "")), "");
        if (action.startsWith("delay")) {
            return Kind.DELAY;
        }
        if (Stream.of("deliver", "relayed", "expanded", "success").anyMatch(action::startsWith)
                || (status.startsWith("2") && !action.startsWith("fail"))) {
            return Kind.DELIVERED;
        }
        if (action.startsWith("fail") || action.startsWith("expired") || status.startsWith("5")) {
            return Kind.BOUNCE;
        }
        return !status.startsWith("4") ? null : context.textShows(Sign.FINAL) ? Kind.BOUNCE : Kind.DELAY;
    }

    private List<Recipient> recipients(Header fields, Kind kind, int groupCount) {
        String last = address(fields.first("final-recipient"));
        String original = address(fields.first("original-recipient"));
        String address = original != null ? original : last;
        String actual = requireNonNullElse(address(fields.first("x-actual-recipient")), requireNonNullElse(last, ""));
        String forwardedTo = actual.isEmpty() || actual.equalsIgnoreCase(address) ? null : actual;
        if (address == null && groupCount == 1) {
            // The fields name a local user, a file or a program. The prose may have the address.
            List<Recipient> named = context.mentions().recipients().stream()
                    .map(each -> diagnose(fields, kind, each.address()).about(each.address(), each.finalAddress()))
                    .toList();
            if (!named.isEmpty()) {
                return named;
            }
        }
        return List.of(diagnose(fields, kind, last != null ? last : address).about(address, forwardedTo));
    }

    private Diagnosis diagnose(Header fields, Kind kind, @Nullable String address) {
        String statusField = requireNonNullElse(fields.first("status"), "");
        String diagnostic = withoutType(requireNonNullElse(fields.first("diagnostic-code"), ""));
        if (kind == Kind.DELIVERED) {
            return Diagnosis.ofSuccess(Codes.status(statusField), diagnostic);
        }
        return context.diagnoser()
                .report(statusField, diagnostic, () -> context.mentions().about(address));
    }

    /** A field's value without the type in front, such as "smtp;". */
    private static String withoutType(String field) {
        int end = field.indexOf(';');
        return end > 0 && field.substring(0, end).strip().indexOf(' ') < 0
                ? field.substring(end + 1).strip()
                : field;
    }

    /** RFC 6533 section 3 writes what is not ASCII as {@code \x{FC}}. */
    private static @Nullable String address(@Nullable String field) {
        if (field == null) {
            return null;
        }
        String value = withoutType(field.contains("@") ? field : Charsets.decodeWords(field));
        if (value.startsWith("|") || value.startsWith("/")) {
            return null;
        }
        return Addresses.only(CODE_POINT
                .matcher(value)
                .replaceAll(
                        escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16)))));
    }
}
