package io.mailweir.intake.amqp;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.Delivery;
import io.mailweir.core.BadInput;
import io.mailweir.core.Failure;
import io.mailweir.core.Texts;
import io.mailweir.core.threads.Loop;
import io.mailweir.core.threads.Signal;
import io.mailweir.link.amqp.Broker;
import io.mailweir.link.amqp.BrokerLine;
import io.mailweir.link.amqp.Payload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Works one queue off, a message at a time, and connects again whenever it has to. While the store fails, it keeps the
 * message and tries again: giving it back would count as a delivery, and a quorum queue drops a message after a few.
 */
public final class QueueConsumer implements AutoCloseable {
    /** Returns once a message is stored. Throws a {@link Failure} while it cannot be, and {@link BadInput} for one that never can. */
    interface Handler {
        void store(Delivery message, Payload body) throws IOException;
    }

    private static final Logger LOG = LoggerFactory.getLogger(QueueConsumer.class);

    /** A quorum queue's count of the earlier deliveries. */
    private static final String DELIVERY_COUNT = "x-delivery-count";

    /** Half of what RabbitMQ 4 allows by default. */
    private static final int DELIVERIES_BEFORE_A_COPY = 10;

    private final Broker broker;
    private final String queue;
    private final Handler handler;
    private final Loop loop;
    private BlockingQueue<Delivery> received = new LinkedBlockingQueue<>();
    private @Nullable BrokerLine line;
    private @Nullable Delivery held;
    private volatile boolean cancelled;
    private volatile @Nullable String error;

    QueueConsumer(Broker broker, String suffix, Handler handler) {
        this.broker = broker;
        this.queue = broker.name(suffix);
        this.handler = handler;
        this.loop = new Loop(queue, new Signal(), Loop.POLL, this::step);
    }

    public QueueConsumer start() {
        loop.start();
        return this;
    }

    /** Why the queue is not being read. */
    public Optional<String> warning() {
        return Optional.ofNullable(error).map(cause -> queue + " is not being read: " + cause);
    }

    private boolean step() throws InterruptedException {
        try {
            BrokerLine open = line != null ? line : subscribe();
            held = held != null ? held : received.poll(Loop.POLL.toMillis(), TimeUnit.MILLISECONDS);
            open.requireOpen();
            if (held != null) {
                take(open, held);
                held = null;
            } else if (cancelled) {
                hangUp();
                throw new Failure("the queue was deleted");
            }
            error = null;
            return true;
        } catch (RuntimeException e) {
            error = Failure.message(e);
            if (line != null && !line.isOpen()) {
                hangUp();
            }
            throw e;
        }
    }

    private BrokerLine subscribe() {
        var to = new BrokerLine(broker, queue);
        line = to;
        BlockingQueue<Delivery> fresh = new LinkedBlockingQueue<>();
        received = fresh;
        cancelled = false;
        to.declareQueue(queue);
        to.declareQueue(broker.name("dead"));
        to.run(BrokerLine.TIMEOUT, channel -> {
            channel.basicQos(1);
            channel.basicConsume(queue, false, (_, message) -> fresh.add(message), _ -> cancelled = true);
        });
        return to;
    }

    private void take(BrokerLine from, Delivery message) {
        try {
            Payload body = from.bodyOf(message);
            if (headersOf(message).get(DELIVERY_COUNT) instanceof Number count
                    && count.longValue() >= DELIVERIES_BEFORE_A_COPY) {
                // Restarts and the broker's own timeout count as deliveries too. A copy begins at none.
                copy(from, queue, message, headersOf(message), body);
            } else {
                storeOrBury(from, message, body);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        from.acknowledge(message);
    }

    private void storeOrBury(BrokerLine on, Delivery message, Payload body) throws IOException {
        try {
            handler.store(message, body);
        } catch (Failure e) {
            throw e;
        } catch (RuntimeException e) { // a fault of ours must not block the queue either
            String cause = Failure.message(e);
            Map<String, Object> headers = headersOf(message);
            headers.put("cause", cause);
            headers.put("queue", queue);
            copy(on, broker.name("dead"), message, headers, body);
            LOG.warn("a message of {} went to {}: {}", queue, broker.name("dead"), Texts.plain(cause));
        }
    }

    private static Map<String, Object> headersOf(Delivery message) {
        return new HashMap<>(requireNonNullElse(message.getProperties().getHeaders(), Map.of()));
    }

    /** The broker would refuse another's user name, let an expiry remove the copy, and route it by CC and BCC. */
    private static void copy(
            BrokerLine on, String target, Delivery message, Map<String, Object> headers, Payload body) {
        headers.keySet().removeAll(Set.of("CC", "BCC", DELIVERY_COUNT));
        on.publish(
                "",
                target,
                message.getProperties().builder().headers(headers).userId(null).expiration(null),
                body,
                BrokerLine.TIMEOUT);
    }

    /** That gives the broker back what was not acknowledged. */
    private void hangUp() {
        held = null;
        if (line != null) {
            BrokerLine old = line;
            line = null;
            old.close();
        }
    }

    @Override
    public void close() {
        loop.close();
        hangUp();
    }
}
