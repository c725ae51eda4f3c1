package io.mailweir.intake.amqp;

import com.rabbitmq.client.AMQP;
import io.mailweir.core.Failure;
import io.mailweir.core.mailstore.Envelope;
import io.mailweir.intake.smtp.Destination;
import io.mailweir.link.amqp.Broker;
import io.mailweir.link.amqp.BrokerLine;
import io.mailweir.link.amqp.Payload;
import io.mailweir.link.amqp.Publisher;
import io.mailweir.link.smtp.SmtpPolicy;
import io.mailweir.process.Mailboxes;
import io.mailweir.process.accept.Arrival;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Gatherers;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands the mail of a listener to RabbitMQ. A message begins with its size, so a large mail goes by way of a file. */
public final class Edge implements Destination, AutoCloseable {
    /** The size above which the broker has refused a mail. It tells that in no other way. */
    private record BrokerLimit(long bytes, Instant believedUntil) {}

    private static final Logger LOG = LoggerFactory.getLogger(Edge.class);
    private static final int BYTES_BEFORE_A_FILE = 64 << 10;
    /** How long the broker's limit is believed, since its operator may raise it. */
    private static final Duration LIMIT_REMEMBERED = Duration.ofMinutes(10);

    /** The headers must fit one frame of 128 kB. */
    private static final int RECIPIENTS_A_MESSAGE = 200;

    private final String queue;
    private final Publisher publisher;
    private final Mailboxes mailboxes;
    private final long maxMessageBytes;
    private final Clock clock;
    private volatile @Nullable BrokerLimit brokerLimit;

    public Edge(Broker broker, Mailboxes mailboxes, long maxMessageBytes, Clock clock) {
        this.queue = broker.name(Queues.MAIL);
        this.publisher =
                new Publisher(broker, "edge", BrokerLine.TIMEOUT, line -> line.declareQueue(broker.name(Queues.MAIL)));
        this.mailboxes = mailboxes;
        this.maxMessageBytes = maxMessageBytes;
        this.clock = clock;
    }

    @Override
    public long maxMessageBytes() {
        BrokerLimit known = brokerLimit;
        return known != null && clock.instant().isBefore(known.believedUntil()) ? known.bytes() : maxMessageBytes;
    }

    @Override
    public Mailboxes mailboxes() {
        return mailboxes;
    }

    @Override
    public Arrival.Result take(Envelope envelope, SmtpPolicy.Data data) throws IOException {
        var spool = DeferredFileOutputStream.builder()
                .setThreshold(BYTES_BEFORE_A_FILE)
                .setPrefix("mailweir-edge")
                .get();
        try {
            long limit = maxMessageBytes();
            var size = new AtomicLong();
            try (spool) {
                data.readInto((bytes, offset, length) -> {
                    if (size.addAndGet(length) <= limit) {
                        spool.write(bytes, offset, length);
                    }
                });
            }
            return size.get() > limit
                    ? new Arrival.TooLarge(limit)
                    : publish(envelope, new Payload(size.get(), spool::toInputStream));
        } catch (BrokerLine.TooLarge e) {
            LOG.warn("a mail was refused as too large: {}", e.getMessage());
            brokerLimit = new BrokerLimit(e.limit(), clock.instant().plus(LIMIT_REMEMBERED));
            return new Arrival.TooLarge(e.limit());
        } catch (Failure | InterruptedException e) {
            LOG.error("a sender was told to try later: {}", e.getMessage());
            return Arrival.NotStored.NO_BROKER;
        } finally {
            if (!spool.isInMemory()) {
                Files.deleteIfExists(spool.getPath());
            }
        }
    }

    private Arrival.Result publish(Envelope envelope, Payload mail) throws InterruptedException {
        for (List<String> some : envelope.recipients().stream()
                .gather(Gatherers.windowFixed(RECIPIENTS_A_MESSAGE))
                .toList()) {
            var properties = new AMQP.BasicProperties.Builder()
                    .contentType("message/rfc822")
                    .messageId(UUID.randomUUID().toString())
                    .headers(MailHeaders.of(envelope, some, clock.instant()).fields());
            publisher.publish("", queue, properties, mail);
        }
        return new Arrival.Stored(List.of(), false);
    }

    @Override
    public void close() {
        publisher.close();
    }
}
