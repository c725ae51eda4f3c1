package io.mailweir.intake.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.LongString;
import io.mailweir.api.Term;
import io.mailweir.core.BadInput;
import io.mailweir.core.Texts;
import io.mailweir.core.Times;
import io.mailweir.core.mailstore.Envelope;
import io.mailweir.core.mailstore.Trace;
import io.mailweir.core.mailstore.WayIn;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The envelope of a mail, as the headers of its message. */
record MailHeaders(Map<String, Object> fields) {
    private static final int MAX_TRACE_CHARS = 512;

    static MailHeaders of(Envelope envelope, List<String> recipients, Instant receivedAt) {
        Trace trace = envelope.trace();
        Map<String, @Nullable Object> all = new HashMap<>();
        all.put("from", envelope.sender());
        all.put("to", recipients);
        all.put("received_at", receivedAt.toString());
        all.put("way_in", trace.protocol().id());
        all.put("peer", trace.peer());
        all.put("greeting", trace.greeting());
        all.put("tls", trace.tls());
        Map<String, Object> known = new HashMap<>();
        all.forEach((name, value) -> {
            if (value != null) {
                known.put(name, value);
            }
        });
        return new MailHeaders(known);
    }

    Envelope envelope() {
        Object to = fields.get("to");
        Stream<String> recipients = to instanceof List<?> list
                ? list.stream().map(each -> text("to", each))
                : Stream.ofNullable(to).map(each -> text("to", each)).flatMap(Envelope::split);
        Object from = fields.get("from");
        return new Envelope(
                from == null ? null : Envelope.address(text("from", from)),
                recipients
                        .map(Envelope::address)
                        .filter(address -> !address.isEmpty())
                        .toList(),
                trace());
    }

    /** What the listener saw that took the mail, if the publisher says so. */
    private Trace trace() {
        String wayIn = textOrNull("way_in");
        if (wayIn == null) {
            return new Trace(WayIn.AMQP, null, null, null);
        }
        try {
            return new Trace(
                    Term.of(WayIn.class, wayIn), textOrNull("peer"), textOrNull("greeting"), textOrNull("tls"));
        } catch (IllegalArgumentException e) {
            throw new BadInput("the header way_in: " + e.getMessage());
        }
    }

    private @Nullable String textOrNull(String header) {
        return fields.get(header) == null ? null : Texts.cut(text(header, fields.get(header)), MAX_TRACE_CHARS);
    }

    @Nullable
    Instant receivedAt() {
        Object time = fields.get("received_at");
        return time == null ? null : Times.parse("the header received_at", text("received_at", time));
    }

    private static String text(String header, @Nullable Object value) {
        return switch (value) {
            case LongString text -> text.toString();
            case byte[] bytes -> new String(bytes, UTF_8);
            case null, default -> throw new BadInput("the header " + header + " must be text");
        };
    }
}
