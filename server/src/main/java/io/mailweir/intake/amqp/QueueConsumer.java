package io.mailweir.intake.amqp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.Delivery;
import io.mailweir.core.BadInput;
import io.mailweir.core.Failure;
import io.mailweir.core.Texts;
import io.mailweir.core.amqp.Broker;
import io.mailweir.core.amqp.BrokerLine;
import io.mailweir.core.threads.Loop;
import io.mailweir.core.threads.Signal;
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

/** Works one queue off, a message at a time, and connects again whenever it has to. */
public final class QueueConsumer implements AutoCloseable {
    /** Returns once a message is stored, or throws {@link BadInput} for one that never can be. */
    interface Handler {
        void store(Delivery message);
    }

    private static final Logger LOG = LoggerFactory.getLogger(QueueConsumer.class);

    private final Broker broker;
    private final String queue;
    private final int maxBodyBytes;
    private final Handler handler;
    private final Loop loop;

    private BlockingQueue<Delivery> received = new LinkedBlockingQueue<>();
    private @Nullable BrokerLine line;
    private volatile boolean cancelled;
    private volatile @Nullable String error;

    QueueConsumer(Broker broker, String suffix, int maxBodyBytes, Handler handler) {
        this.broker = broker;
        this.queue = broker.name(suffix);
        this.maxBodyBytes = maxBodyBytes;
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

    /** Hanging up gives the broker back what was not acknowledged. */
    private boolean step() throws InterruptedException {
        try {
            if (line == null) {
                line = new BrokerLine(broker, queue, maxBodyBytes);
                subscribe(line);
            }
            Delivery message = received.poll(Loop.POLL.toMillis(), TimeUnit.MILLISECONDS);
            line.requireOpen();
            if (message != null) {
                take(line, message);
            } else if (cancelled) {
                throw new Failure("the queue was deleted");
            }
            error = null;
            return true;
        } catch (RuntimeException e) {
            error = Failure.message(e);
            hangUp();
            throw e;
        }
    }

    private void subscribe(BrokerLine to) {
        BlockingQueue<Delivery> fresh = new LinkedBlockingQueue<>();
        received = fresh;
        cancelled = false;
        to.declareQueue(queue);
        to.declareQueue(broker.name("dead"));
        to.run(BrokerLine.TIMEOUT, channel -> {
            channel.basicQos(1);
            channel.basicConsume(queue, false, (_, message) -> fresh.add(message), _ -> cancelled = true);
        });
    }

    private void take(BrokerLine from, Delivery message) {
        try {
            handler.store(message);
        } catch (BadInput e) {
            bury(from, message, requireNonNull(e.getMessage()));
        }
        from.run(
                BrokerLine.TIMEOUT,
                channel -> channel.basicAck(message.getEnvelope().getDeliveryTag(), false));
    }

    /** The broker would refuse another's user name, let an expiry remove the letter, and route it by CC and BCC. */
    private void bury(BrokerLine on, Delivery message, String cause) {
        Map<String, Object> headers =
                new HashMap<>(requireNonNullElse(message.getProperties().getHeaders(), Map.of()));
        headers.keySet().removeAll(Set.of("CC", "BCC"));
        headers.put("cause", cause);
        headers.put("queue", queue);
        on.publish(
                "",
                broker.name("dead"),
                message.getProperties().builder().headers(headers).userId(null).expiration(null),
                message.getBody(),
                BrokerLine.TIMEOUT);
        LOG.warn("a message of {} went to {}: {}", queue, broker.name("dead"), Texts.plain(cause));
    }

    private void hangUp() {
        if (line != null) {
            line.close();
            line = null;
        }
    }

    @Override
    public void close() {
        loop.close();
        hangUp();
    }
}
