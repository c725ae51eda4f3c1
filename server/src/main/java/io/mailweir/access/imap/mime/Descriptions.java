package io.mailweir.access.imap.mime;

import static io.mailweir.access.imap.syntax.Output.string;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes ENVELOPE, BODY and BODYSTRUCTURE (RFC 3501 section 7.4.2). */
public final class Descriptions {
    private static final Part NOTHING =
            new Part(new Fields(List.of()), new Parameterised("text/plain", List.of()), 0, 0, 0, 0, List.of());

    private Descriptions() {}

    public static String envelope(Fields header) {
        String from = addresses(header, "From", "NIL");
        return list(
                string(header.last("Date")),
                string(spaced(header.last("Subject"))),
                from,
                addresses(header, "Sender", from),
                addresses(header, "Reply-To", from),
                addresses(header, "To", "NIL"),
                addresses(header, "Cc", "NIL"),
                addresses(header, "Bcc", "NIL"),
                string(header.last("In-Reply-To")),
                string(header.last("Message-ID")));
    }

    private static String addresses(Fields header, String name, String otherwise) {
        String all = header.values(name).stream()
                .flatMap(value -> AddressList.of(value).stream())
                .map(each -> list(
                        string(spaced(each.name())), string(each.route()), string(each.mailbox()), string(each.host())))
                .collect(joining());
        return all.isEmpty() ? otherwise : list(all);
    }

    /** What a person reads has no runs of white space. */
    private static @Nullable String spaced(@Nullable String text) {
        return text == null ? null : text.replaceAll("[ \t\r]++", " ").replaceAll("^ | $", "");
    }

    /** BODYSTRUCTURE, or without the extension data BODY. */
    public static String structure(Part part, boolean extended) {
        Fields fields = part.fields();
        String[] type = part.type().value().split("/", 2);
        List<String> items = new ArrayList<>();
        if (part.isMultipart()) {
            // The grammar demands at least one part.
            items.add((part.children().isEmpty() ? List.of(NOTHING) : part.children())
                    .stream().map(child -> structure(child, extended)).collect(joining()));
            items.add(string(type[1]));
        } else {
            boolean tooDeep = part.type().value().equalsIgnoreCase("message/rfc822") && !part.isMail();
            items.addAll(List.of(
                    string(tooDeep ? "application" : type[0]),
                    string(tooDeep ? "octet-stream" : type[1]),
                    parameters(part.type(), part.isText()),
                    string(fields.first("Content-ID")),
                    string(fields.first("Content-Description")),
                    string(fields.parameterised("Content-Transfer-Encoding")
                            .map(Parameterised::value)
                            .filter(value -> !value.isEmpty())
                            .orElse("7bit")),
                    String.valueOf(part.end() - part.bodyStart())));
            if (part.isMail()) {
                items.addAll(List.of(
                        envelope(part.children().getFirst().fields()),
                        structure(part.children().getFirst(), extended)));
            }
            if (part.isMail() || part.isText()) {
                items.add(String.valueOf(part.lines()));
            }
        }
        if (extended) {
            items.addAll(List.of(
                    part.isMultipart() ? parameters(part.type(), false) : string(fields.first("Content-MD5")),
                    fields.parameterised("Content-Disposition")
                            .map(disposition -> list(string(disposition.value()), parameters(disposition, false)))
                            .orElse("NIL"),
                    languages(fields.first("Content-Language")),
                    string(fields.first("Content-Location"))));
        }
        return list(items.toArray(String[]::new));
    }

    private static String parameters(Parameterised value, boolean needsCharset) {
        Stream<Map.Entry<String, String>> all = Stream.concat(
                value.parameters().stream(),
                Stream.of(Map.entry("charset", "us-ascii")).filter(_ -> needsCharset && value.get("charset") == null));
        String text = all.map(each -> string(each.getKey()) + " " + string(each.getValue()))
                .collect(joining(" "));
        return text.isEmpty() ? "NIL" : list(text);
    }

    private static String languages(@Nullable String field) {
        return field == null || field.isBlank()
                ? "NIL"
                : list(Stream.of(field.split(",", -1))
                        .map(language -> string(language.strip()))
                        .toArray(String[]::new));
    }

    private static String list(String... items) {
        return "(" + String.join(" ", items) + ")";
    }
}
