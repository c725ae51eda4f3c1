package io.mailweir.intake.amqp;

import com.rabbitmq.client.AMQP;
import io.mailweir.core.Failure;
import io.mailweir.core.amqp.Broker;
import io.mailweir.core.amqp.BrokerLine;
import io.mailweir.core.amqp.Publisher;
import io.mailweir.core.mailstore.Envelope;
import io.mailweir.intake.smtp.Destination;
import io.mailweir.process.pipeline.Arrival;
import io.mailweir.process.pipeline.Mailboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Gatherers;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands the mail of a listener to RabbitMQ. The library needs a mail in one piece, so a large one waits in a file for its turn. */
public final class Edge implements Destination, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Edge.class);
    private static final int BYTES_BEFORE_A_FILE = 64 << 10;
    private static final int MEGABYTES_IN_MEMORY = 64;

    /** The headers must fit one frame of 128 kB. */
    private static final int RECIPIENTS_A_MESSAGE = 200;

    private final String queue;
    private final Publisher publisher;
    private final Mailboxes mailboxes;
    private final long maxMessageBytes;
    private final Clock clock;
    private final Semaphore memory = new Semaphore(MEGABYTES_IN_MEMORY);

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
        return maxMessageBytes;
    }

    @Override
    public Mailboxes mailboxes() {
        return mailboxes;
    }

    @Override
    public Arrival.Result take(Envelope envelope, Data data) throws IOException {
        var spool = DeferredFileOutputStream.builder()
                .setThreshold(BYTES_BEFORE_A_FILE)
                .setPrefix("mailweir-edge")
                .get();
        try {
            var size = new AtomicLong();
            try (spool) {
                data.readInto((bytes, offset, length) -> {
                    if (size.addAndGet(length) <= maxMessageBytes) {
                        spool.write(bytes, offset, length);
                    }
                });
            }
            return size.get() > maxMessageBytes ? new Arrival.TooLarge(maxMessageBytes) : publish(envelope, spool);
        } catch (Failure | InterruptedException e) {
            LOG.error("a sender was told to try later: {}", e.getMessage());
            return Arrival.NotStored.NO_BROKER;
        } finally {
            if (!spool.isInMemory()) {
                Files.deleteIfExists(spool.getPath());
            }
        }
    }

    private Arrival.Result publish(Envelope envelope, DeferredFileOutputStream spool)
            throws IOException, InterruptedException {
        int megabytes = (int) Math.min(spool.getByteCount() >> 20, MEGABYTES_IN_MEMORY);
        if (!memory.tryAcquire(megabytes, 1, TimeUnit.MINUTES)) {
            throw new Failure("too many large mails came at once");
        }
        try {
            byte[] mail = spool.isInMemory() ? spool.getData() : Files.readAllBytes(spool.getPath());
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
        } finally {
            memory.release(megabytes);
        }
    }

    @Override
    public void close() {
        publisher.close();
    }
}
