package io.mailweir.link.amqp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.MetricsCollector;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.AMQConnection;
import com.rabbitmq.client.impl.ConnectionParams;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import com.rabbitmq.client.impl.FrameHandler;
import io.mailweir.core.Failure;
import io.mailweir.core.Url;
import io.mailweir.link.net.Authorities;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One connection with one channel, for one thread at a time. After a failure it is closed, and its owner opens another. */
public final class BrokerLine implements AutoCloseable {
    /** Some talk with the broker. */
    public interface Talk {
        void on(Channel channel) throws IOException, InterruptedException, TimeoutException;
    }

    /** The broker takes no message of this size, and never will. */
    public static final class TooLarge extends Failure {
        private final long limit;

        TooLarge(Broker broker, long limit, Throwable cause) {
            super(
                    broker + " takes messages of up to " + limit
                            + " bytes; raise max_message_size in its rabbitmq.conf",
                    cause);
            this.limit = limit;
        }

        public long limit() {
            return limit;
        }
    }

    public static final Duration TIMEOUT = Duration.ofSeconds(20);
    private static final int CONNECT_MILLIS = 5_000;
    private static final int HEARTBEAT_SECONDS = 15;
    private static final int PERSISTENT = 2;

    /** A large message gets a second more to be published for each so many bytes. */
    private static final int BYTES_A_SECOND = 2 << 20;

    private static final Pattern SIZE_REFUSAL = Pattern.compile("larger than (?:configured )?max size (\\d{1,12})");

    private final Broker broker;
    private final AtomicReference<Socket> socket = new AtomicReference<>(new Socket());
    private final AtomicBoolean returned = new AtomicBoolean();
    private final AtomicReference<@Nullable StreamedBodies> bodies = new AtomicReference<>();
    private final Connection connection;
    private final Channel channel;

    public BrokerLine(Broker broker, String purpose) {
        this.broker = broker;
        try {
            this.connection = factory().newConnection("mailweir " + purpose);
            this.channel = connection.createChannel();
            channel.confirmSelect();
            channel.addReturnListener(_ -> returned.set(true));
        } catch (IOException | TimeoutException | ShutdownSignalException e) {
            cut();
            throw new Failure(
                    "cannot connect to " + broker + ": " + describe(e) + "; check that it runs, and the URL", e);
        }
    }

    private ConnectionFactory factory() {
        Url url = broker.url();
        var factory = new ConnectionFactory() {
            @Override
            protected AMQConnection createConnection(
                    ConnectionParams parameters, FrameHandler wire, MetricsCollector metrics) {
                bodies.set(new StreamedBodies(wire));
                return super.createConnection(parameters, bodies(), metrics);
            }
        };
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
            Matcher tooLarge = SIZE_REFUSAL.matcher(describe(e));
            if (tooLarge.find()) {
                throw new TooLarge(broker, Long.parseLong(tooLarge.group(1)), e);
            }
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
                if (!declaredWithoutDeliveryLimit(name)) {
                    channel.queueDeclare(name, true, false, false, null);
                }
            }
        });
    }

    /**
     * From RabbitMQ 4 on, a quorum queue drops a message at its 20th delivery unless it is told not to. The virtual host
     * decides which type a queue gets, and a classic one, which drops nothing, refuses the argument.
     */
    private boolean declaredWithoutDeliveryLimit(String name) throws TimeoutException {
        if (String.valueOf(connection.getServerProperties().get("version")).startsWith("3.")) {
            return false;
        }
        try (Channel trial = connection.createChannel()) {
            trial.queueDeclare(name, true, false, false, Map.of("x-delivery-limit", -1));
            return true;
        } catch (IOException | ShutdownSignalException _) {
            return false;
        }
    }

    /** The body of the delivery that this line has got last. It can be read until that is {@linkplain #acknowledge acknowledged}. */
    public Payload bodyOf(Delivery message) throws IOException {
        return bodies().received(message.getBody());
    }

    public void acknowledge(Delivery message) {
        bodies().discardReceived();
        run(TIMEOUT, _ -> channel.basicAck(message.getEnvelope().getDeliveryTag(), false));
    }

    private StreamedBodies bodies() {
        return requireNonNull(bodies.get());
    }

    /**
     * Returns once the broker has the message on disk, and says whether a queue has got it. With the empty exchange the key
     * names a queue, which must exist.
     */
    public boolean publish(
            String exchange, String key, AMQP.BasicProperties.Builder properties, Payload body, Duration timeout) {
        returned.set(false);
        run(timeout.plusSeconds(body.size() / BYTES_A_SECOND), _ -> {
            bodies().sendNext(body);
            channel.basicPublish(
                    exchange, key, true, properties.deliveryMode(PERSISTENT).build(), new byte[0]);
            if (!channel.waitForConfirms() || (exchange.isEmpty() && returned.get())) {
                throw new IOException("it did not take a message for " + key);
            }
        });
        if (returned.get()) {
            bodies().discardReceived(); // the broker sends such a message back whole
        }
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
            bodies().discardReceived();
        }
    }
}
