package io.mailweir.intake.amqp;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.Delivery;
import io.mailweir.core.BadInput;
import io.mailweir.core.Body;
import io.mailweir.core.Failure;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.mailstore.Envelope;
import io.mailweir.link.amqp.Broker;
import io.mailweir.link.amqp.Payload;
import io.mailweir.process.Address;
import io.mailweir.process.accept.Acceptance;
import io.mailweir.process.accept.Arrival;
import io.mailweir.process.accept.Filing;
import io.mailweir.process.address.DisabledList;
import io.mailweir.process.address.Reset;
import io.mailweir.process.notice.SmtpFailure;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What the messages of our three queues mean. */
public final class Queues {
    static final String MAIL = "mail";

    private static final int MAX_JSON_BYTES = 1 << 20;
    private static final Duration REDELIVERY = Duration.ofHours(1);

    private final Acceptance acceptance;
    private final Commands commands;
    private final DisabledList disabled;
    private final Clock clock;

    public Queues(Acceptance acceptance, Commands commands, DisabledList disabled, Clock clock) {
        this.acceptance = acceptance;
        this.commands = commands;
        this.disabled = disabled;
        this.clock = clock;
    }

    public List<QueueConsumer> consumers(Broker broker) {

        return List.of(
                new QueueConsumer(broker, MAIL, this::mail),
                new QueueConsumer(broker, "smtp-failures", this::failure),
                new QueueConsumer(broker, "resets", this::reset));
    }

    /** The same bytes are the same mail, so a redelivery needs no key. */
    private void mail(Delivery message, Payload body) throws IOException {
        if (body.size() == 0) {
            throw new BadInput("the body is empty; it must be the raw mail");
        }
        var headers = new MailHeaders(requireNonNullElse(message.getProperties().getHeaders(), Map.of()));
        Envelope envelope = headers.envelope();
        var filing = new Filing(null, null, headers.receivedAt(), false, false);
        if (body.size() > acceptance.maxMessageBytes()) {
            throw tooLarge(acceptance.maxMessageBytes());
        }
        try (Arrival arrival = acceptance.begin();
                InputStream mail = body.open()) {
            arrival.readFrom(mail);
            switch (arrival.commit(envelope, filing)) {
                case Arrival.Stored _ -> {}
                case Arrival.TooLarge large -> throw tooLarge(large.limit());
                case Arrival.NotStored failed -> throw new Failure(failed.cause());
            }
        }
    }

    private static BadInput tooLarge(long limit) {
        return new BadInput("the mail is larger than " + limit + " bytes");
    }

    private void failure(Delivery message, Payload payload) throws IOException {
        SmtpFailure failure = SmtpFailure.parse(json(payload));
        submit(message, SmtpFailure.COMMAND, failure.address(), failure);
    }

    private void reset(Delivery message, Payload payload) throws IOException {
        Body body = Body.parse(json(payload), List.of("address", "force"));
        Address address = Address.in(body, "address");
        var reset = new Reset(address.text(), body.flag("force"));
        if (!reset.lifts(disabled.reason(address).orElse(null))) {
            throw new BadInput(Reset.NEEDS_FORCE);
        }
        submit(message, Reset.COMMAND, address.text(), reset);
    }

    private static byte[] json(Payload body) throws IOException {
        if (body.size() > MAX_JSON_BYTES) {
            throw new BadInput("the body is larger than " + (MAX_JSON_BYTES >> 20) + " MB");
        }
        try (InputStream json = body.open()) {
            return json.readAllBytes();
        }
    }

    /** Without a key, a redelivery is known by being the same as the last command about its address. */
    private <C extends Record> void submit(Delivery message, Commands.Type<C> type, String address, C command) {
        String id = requireNonNullElse(message.getProperties().getMessageId(), "");
        if (id.isEmpty()
                && message.getEnvelope().isRedeliver()
                && commands.wasLast(type, address, command, clock.instant().minus(REDELIVERY))) {
            return;
        }
        if (commands.submit(type, address, command, id.isEmpty() ? null : "amqp " + type.name() + " " + id)
                .isEmpty()) {
            throw new BadInput("its message_id was used for a different message");
        }
    }
}
