package io.mailweir.link.amqp;

import com.rabbitmq.client.AMQP;
import io.mailweir.core.Failure;
import io.mailweir.core.threads.Pool;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Publishes for many threads, over a few lines that are opened when they are needed. */
public final class Publisher implements AutoCloseable {
    private static final int MAX_LINES = 8;

    private final Broker broker;
    private final String purpose;
    private final Duration timeout;
    private final Consumer<BrokerLine> declare;
    private final Semaphore room = new Semaphore(MAX_LINES, true);
    private final Deque<BrokerLine> idle = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    /** @param declare makes the queue or exchange, on each new line */
    public Publisher(Broker broker, String purpose, Duration timeout, Consumer<BrokerLine> declare) {
        this.broker = broker;
        this.purpose = purpose;
        this.timeout = timeout;
        this.declare = declare;
    }

    /** Returns after the broker's confirm whether a queue has got it, or throws a {@link Failure}. */
    public boolean publish(String exchange, String key, AMQP.BasicProperties.Builder properties, Payload body)
            throws InterruptedException {
        if (!room.tryAcquire(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new Failure(broker + " is too slow to take more");
        }
        try {
            BrokerLine line = line();
            boolean queued = line.publish(exchange, key, properties, body, timeout);
            keep(line);
            return queued;
        } finally {
            room.release();
        }
    }

    /** Opens a line ahead of its need. */
    public void prepare() {
        keep(line());
    }

    private void keep(BrokerLine line) {
        idle.push(line);
        if (closed) {
            line.close();
        }
    }

    private BrokerLine line() {
        for (BrokerLine line; (line = idle.poll()) != null; line.close()) {
            if (line.isOpen()) {
                return line;
            }
        }
        var line = Pool.alone(() -> new BrokerLine(broker, purpose)); // looking a name up is a native call
        declare.accept(line);
        return line;
    }

    @Override
    public void close() {
        closed = true;
        idle.forEach(BrokerLine::close);
    }
}
