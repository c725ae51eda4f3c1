package io.mailweir.intake.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.LongString;
import io.mailweir.core.BadInput;
import io.mailweir.core.Times;
import io.mailweir.core.mailstore.Envelope;
import io.mailweir.core.mailstore.Trace;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The envelope of a mail, as the headers of its message. */
record MailHeaders(Map<String, Object> fields) {
    static MailHeaders of(String sender, List<String> recipients, Instant receivedAt) {
        return new MailHeaders(Map.of("from", sender, "to", recipients, "received_at", receivedAt.toString()));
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
                new Trace("amqp", null, null, null));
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
