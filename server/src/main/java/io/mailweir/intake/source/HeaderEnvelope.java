package io.mailweir.intake.source;

import io.mailweir.api.Mail;
import io.mailweir.core.mailstore.Envelope;
import io.mailweir.core.mailstore.Trace;
import io.mailweir.process.Address;
import io.mailweir.process.Mailboxes;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The envelope of a mail that comes without one, as far as the server that delivered it has written it down. */
final class HeaderEnvelope {
    private static final List<String> RECIPIENT_FIELDS = List.of(
            "delivered-to",
            "x-original-to",
            "envelope-to",
            "x-envelope-to",
            "x-delivered-to",
            "x-rcpt-to",
            "apparently-to");
    private static final int MAX_FIELD_CHARS = 2_000;
    private static final Pattern RECEIVED_FOR = Pattern.compile("\\sfor\\s++<?([^\\s<>;@]++@[^\\s<>;]++)");

    private HeaderEnvelope() {}

    /** The recipient is the first that belongs to a mailbox, or else the first that a server has named. */
    static Envelope of(Mail header, Mailboxes mailboxes, Trace trace) {
        List<String> named = Stream.concat(
                        RECIPIENT_FIELDS.stream()
                                .flatMap(field -> values(header, field))
                                .flatMap(list -> Stream.of(list.split(","))),
                        values(header, "received")
                                .flatMap(field -> RECEIVED_FOR.matcher(field).results())
                                .map(match -> match.group(1)))
                .map(HeaderEnvelope::bare)
                .filter(HeaderEnvelope::isAddress)
                .toList();
        // Exchange names nobody, and leaves only the author's own fields.
        Optional<String> recipient = Stream.of(named, header.to(), header.cc())
                .flatMap(List::stream)
                .filter(address -> isAddress(address) && mailboxes.has(address))
                .findFirst()
                .or(() -> named.stream().findFirst());
        String sender = values(header, "return-path")
                .findFirst()
                .map(HeaderEnvelope::bare)
                .filter(Envelope::allows)
                .orElse(null);
        return new Envelope(sender, recipient.stream().toList(), trace);
    }

    private static Stream<String> values(Mail header, String field) {
        return header.headers(field).stream().filter(value -> !value.isEmpty() && value.length() <= MAX_FIELD_CHARS);
    }

    private static String bare(String value) {
        int open = value.lastIndexOf('<');
        int close = value.lastIndexOf('>');
        return (open >= 0 && close > open ? value.substring(open + 1, close) : value).strip();
    }

    private static boolean isAddress(String text) {
        return Envelope.allows(text) && Address.of(text).isValid();
    }
}
