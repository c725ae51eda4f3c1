package io.mailweir.core.amqp;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import io.mailweir.core.Failure;
import io.mailweir.core.net.Authorities;
import io.mailweir.core.net.Url;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** One connection with one channel, for one thread at a time. After a failure it is closed, and its owner opens another. */
public final class BrokerLine implements AutoCloseable {
    /** Some talk with the broker. */
    public interface Talk {
        void on(Channel channel) throws IOException, InterruptedException, TimeoutException;
    }

    public static final Duration TIMEOUT = Duration.ofSeconds(20);
    private static final int CONNECT_MILLIS = 5_000;
    private static final int HEARTBEAT_SECONDS = 15;
    private static final int PERSISTENT = 2;

    private final Broker broker;
    private final AtomicReference<Socket> socket = new AtomicReference<>(new Socket());
    private final AtomicBoolean returned = new AtomicBoolean();
    private final Connection connection;
    private final Channel channel;

    /** @param maxBodyBytes the largest message that it can receive, which the library holds in memory */
    public BrokerLine(Broker broker, String purpose, int maxBodyBytes) {
        this.broker = broker;
        try {
            this.connection = factory(maxBodyBytes).newConnection("mailweir " + purpose);
            this.channel = connection.createChannel();
            channel.confirmSelect();
            channel.addReturnListener(_ -> returned.set(true));
        } catch (IOException | TimeoutException | ShutdownSignalException e) {
            cut();
            throw new Failure(
                    "cannot connect to " + broker + ": " + describe(e) + "; check that it runs, and the URL", e);
        }
    }

    private ConnectionFactory factory(int maxBodyBytes) {
        Url url = broker.url();
        var factory = new ConnectionFactory();
        factory.setHost(url.uri().getHost());
        factory.setPort(url.uri().getPort());
        factory.setUsername(requireNonNullElse(url.user(), ConnectionFactory.DEFAULT_USER));
        factory.setPassword(requireNonNullElse(url.password(), ConnectionFactory.DEFAULT_PASS));
        factory.setVirtualHost(
                url.uri().getPath().length() > 1 ? url.uri().getPath().substring(1) : "/");
        factory.setAutomaticRecoveryEnabled(false);
        factory.setConnectionTimeout(CONNECT_MILLIS);
        factory.setChannelRpcTimeout((int) TIMEOUT.toMillis());
        factory.setRequestedHeartbeat(HEARTBEAT_SECONDS);
        factory.setMaxInboundMessageBodySize(Math.max(maxBodyBytes, 1 << 20));
        factory.setThreadFactory(Thread.ofPlatform().name("amqp-", 1).daemon().factory());
        factory.setSocketConfigurator(made -> {
            made.setTcpNoDelay(true);
            socket.set(made);
        });
        factory.setExceptionHandler(new ForgivingExceptionHandler() {
            @Override
            protected void log(String message, Throwable error) {
                // The line's owner reports it, once.
            }
        });
        if (url.uri().getScheme().equalsIgnoreCase("amqps")) {
            factory.useSslProtocol(Authorities.trusting(broker.authorities()));
            factory.enableHostnameVerification();
        }
        return factory;
    }

    /** Throws a {@link Failure}. A broker that is short of memory stops reading, and only cutting the socket ends a write. */
    public void run(Duration timeout, Talk talk) {
        var done = new CompletableFuture<Boolean>().completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS);
        var _ = done.thenAccept(inTime -> {
            if (!inTime) {
                cut();
            }
        });
        try {
            talk.on(channel);
        } catch (IOException | TimeoutException | ShutdownSignalException | InterruptedException e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            cut();
            throw new Failure(
                    broker
                            + (done.isDone()
                                    ? " did not answer within " + timeout.toSeconds() + " s"
                                    : " failed: " + describe(e)),
                    e);
        } finally {
            done.complete(true);
        }
    }

    /** A queue that exists is taken as it is, so that an operator can make it a quorum queue. */
    public void declareQueue(String name) {
        run(TIMEOUT, _ -> {
            try {
                Channel trial = connection.createChannel();
                trial.queueDeclarePassive(name);
                trial.close();
            } catch (IOException _) {
                channel.queueDeclare(name, true, false, false, null);
            }
        });
    }

    /**
     * Returns once the broker has the message on disk, and says whether a queue has got it. With the empty exchange the key
     * names a queue, which must exist.
     */
    public boolean publish(
            String exchange, String key, AMQP.BasicProperties.Builder properties, byte[] body, Duration timeout) {
        returned.set(false);
        run(timeout, _ -> {
            channel.basicPublish(
                    exchange, key, true, properties.deliveryMode(PERSISTENT).build(), body);
            if (!channel.waitForConfirms() || (exchange.isEmpty() && returned.get())) {
                throw new IOException("it did not take a message for " + key);
            }
        });
        return !returned.get();
    }

    public boolean isOpen() {
        return channel.isOpen() && !socket.get().isClosed();
    }

    /** Throws a {@link Failure} that says why it has ended, if it has. */
    public void requireOpen() {
        if (!isOpen()) {
            Exception why = channel.getCloseReason();
            throw new Failure("the connection to " + broker + " has ended" + (why == null ? "" : ": " + describe(why)));
        }
    }

    private static String describe(Exception error) {
        return Failure.describe(error).replaceFirst(".*reply-text=(.*), class-id=.*", "$1");
    }

    private void cut() {
        try (Socket cut = socket.get()) {
            cut.setSoLinger(true, 0);
        } catch (IOException _) {
            // It is closed already.
        }
    }

    @Override
    public void close() {
        try {
            run(Duration.ofSeconds(2), _ -> connection.abort(1_000));
        } finally {
            cut();
        }
    }
}
