package io.mailweir.parser.notice;

import io.mailweir.parser.mime.Header;
import io.mailweir.parser.mime.HtmlText;
import io.mailweir.parser.mime.Message;
import io.mailweir.parser.mime.Part;
import io.mailweir.parser.wording.Wording;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A mail taken apart into what its sender says, and the mail of ours that it returns. Nothing in the returned mail is
 * evidence of a failure.
 *
 * @param text the notice's prose, in which the fields of a report stand too where MIME is broken or was not used
 * @param reports the machine-readable parts, by their subtype without {@code global-}
 * @param returned the returned mail's header, which may be empty
 * @param attached the returned mail, which is read only when someone asks for it
 */
record Layout(
        String text,
        Map<String, String> reports,
        Header returned,
        @Nullable Supplier<Message> attached,
        List<String> problems) {
    private static final int MAX_TEXT_CHARS = 1 << 20;
    private static final int MAX_REPORT_LINES = 200_000;
    private static final int MAX_DIVIDER_CHARS = 120;

    /** A block of fields with one of these is a mail's header. A notice's summary of a mail has only To and the like. */
    private static final Set<String> HEADER_ONLY = Set.of(
            "received",
            "return-path",
            "dkim-signature",
            "mime-version",
            "x-mailer",
            "delivered-to",
            "x-received",
            "authentication-results");

    private static final Set<String> HEADER_OR_SUMMARY =
            Set.of("from", "to", "cc", "subject", "date", "sent", "reply-to", "sender", "content-type", "message-id");

    private static final Set<String> ADDRESS_FIELDS = Set.of(
            "original-recipient",
            "final-recipient",
            "x-actual-recipient",
            "original-rcpt-to",
            "removal-recipient",
            "to",
            "cc",
            "bcc");

    static Layout of(Message message, Wording wording) {
        var builder = new Builder(wording);
        boolean hasPlainText = message.parts().stream()
                .takeWhile(part -> !isMail(part))
                .anyMatch(part -> part.type().equals("text/plain") && !part.isAttachment() && part.size() > 2);
        if (message.parts().isEmpty() || isMail(message.parts().getFirst())) {
            builder.add(message.preamble(), false);
        }
        for (Part part : message.parts()) {
            String type = part.type();
            if (isMail(part)) {
                builder.attach(part);
            } else if (type.startsWith("message/")) {
                builder.report(type.substring("message/".length()).replace("global-", ""), part);
            } else if (type.equals("text/plain") || (type.equals("text/html") && !hasPlainText)) {
                builder.add(part.text(), type.equals("text/html"));
            }
        }
        Header returned = new Header(builder.returned.isEmpty() ? builder.summary : builder.returned);
        return new Layout(builder.text.toString(), builder.reports, returned, builder.attached, builder.problems);
    }

    /**
     * The addresses in the recipient fields of its reports and of the returned mail. The returned mail's sender is left out: that
     * is mostly the application, which all notices would then be about.
     */
    List<String> addresses() {
        Stream<Header> blocks = Stream.concat(
                Stream.concat(reports.values().stream(), Stream.of(text)).map(FieldBlock::all), Stream.of(returned));
        return blocks.flatMap(block -> block.fields().stream())
                .filter(field -> ADDRESS_FIELDS.contains(field.name()))
                .flatMap(field -> Addresses.of(field.value()).stream())
                .distinct()
                .toList();
    }

    private static boolean isMail(Part part) {
        return switch (part.type()) {
            case "message/rfc822",
                    "message/global",
                    "text/rfc822-headers",
                    "message/global-headers",
                    "message/rfc822-headers",
                    "message/partial" -> true;
            default -> false;
        };
    }

    private static final class Builder {
        private final Wording wording;
        private final StringBuilder text = new StringBuilder();
        private final Map<String, String> reports = new HashMap<>();
        private final List<Header.Field> summary = new ArrayList<>();
        private final List<String> problems = new ArrayList<>();
        private List<Header.Field> returned = List.of();
        private @Nullable Supplier<Message> attached;
        private boolean hasAttachedPart;
        private boolean namesAddress;
        private boolean hasText;
        private boolean ended;
        private int room = MAX_TEXT_CHARS;
        private int reportRoom = MAX_REPORT_LINES;

        Builder(Wording wording) {
            this.wording = wording;
        }

        void attach(Part part) {
            if (!hasAttachedPart) {
                List<Header.Field> fields = part.openHeader().fields();
                hasAttachedPart = true;
                attached = part::open;
                returned = fields.isEmpty() ? returned : fields;
                ended |= namesAddress;
            }
        }

        /** Each line becomes objects that are many times its size. */
        void report(String subtype, Part part) {
            List<String> lines = part.text().lines().limit(reportRoom + 1L).toList();
            boolean cut = lines.size() > reportRoom;
            if (cut || part.isCut()) {
                problems.add("the report is too long, and the rest was left out");
            }
            reports.merge(
                    subtype,
                    cut ? String.join("\n", lines.subList(0, reportRoom)) : part.text(),
                    (first, next) -> first + "\n\n" + next);
            reportRoom = Math.max(0, reportRoom - lines.size());
        }

        void add(String content, boolean isHtml) {
            if (room == 0 || (ended && !returned.isEmpty())) {
                return;
            }
            boolean cut = content.length() > room;
            String kept = cut ? content.substring(0, room) : content;
            room -= kept.length();
            List<String> lines = (isHtml ? HtmlText.of(kept) : kept).lines().toList();
            for (int at = 0; at < lines.size() && (!ended || returned.isEmpty()); ) {
                at = take(lines, at);
            }
            text.append('\n');
            if (cut && !ended) {
                problems.add(
                        "the notice is longer than " + (MAX_TEXT_CHARS >> 20) + " MB, and the rest was not weighed");
            }
        }

        /** Takes a block of fields or one other line, and returns where the next begins. */
        private int take(List<String> lines, int at) {
            FieldBlock block = FieldBlock.at(lines, at);
            if (block.header().fields().size() > 1 && isHeader(block.header(), lines.get(at))) {
                returned = block.header().fields();
                if (!hasAttachedPart) {
                    attached = () -> Message.of(String.join("\n", lines.subList(at, lines.size())));
                }
                // A notice that begins with our header goes on after it.
                ended |= hasText;
                return block.end();
            }
            int end = Math.max(block.end(), at + 1);
            for (String line : lines.subList(at, end)) {
                takeLine(line);
            }
            return end;
        }

        private void takeLine(String line) {
            Header.Field field = FieldBlock.field(line);
            if (field != null && HEADER_OR_SUMMARY.contains(field.name())) {
                summary.add(field.name().equals("from") ? firstAddressOf(field) : field);
                if (field.name().equals("subject")) {
                    return; // our own words
                }
            }
            ended |= isDivider(line);
            if (!ended) {
                text.append(line).append('\n');
                hasText |= !line.isBlank();
                namesAddress |= line.contains("@");
            }
        }

        /** The line may go on, as in "From: <us> RCPT: <them>". */
        private static Header.Field firstAddressOf(Header.Field field) {
            int end = field.value().indexOf('>') + 1;
            return end == 0
                    ? field
                    : new Header.Field(field.name(), field.value().substring(0, end));
        }

        private boolean isDivider(String line) {
            return line.length() <= MAX_DIVIDER_CHARS
                    && line.indexOf('@') < 0
                    && (namesAddress || (hasText && line.contains("--")))
                    && wording.divider().find(line).stream()
                            .anyMatch(match -> match.wordsBefore() <= 2 && match.wordsAfter() <= 2);
        }

        private boolean isHeader(Header block, String firstLine) {
            Set<String> names = block.fields().stream().map(Header.Field::name).collect(Collectors.toSet());
            long certain = names.stream().filter(HEADER_ONLY::contains).count();
            long likely = names.stream().filter(HEADER_OR_SUMMARY::contains).count();
            // A summary that the notice goes on after is set in from the margin.
            if (names.contains("message-id") && !firstLine.startsWith(" ") && !firstLine.startsWith("\t")) {
                certain++;
                likely--;
            }
            boolean isReport = names.contains("final-recipient") || names.contains("action");
            return !isReport
                    && ((certain > 0 && certain + likely >= 2)
                            || (ended && likely >= 2)
                            || block.all("received").size() > 1);
        }
    }
}
