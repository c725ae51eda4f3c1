package io.mailweir.notify.amqp;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.BuiltinExchangeType;
import io.mailweir.core.Json;
import io.mailweir.core.jobs.Outcome;
import io.mailweir.link.amqp.Broker;
import io.mailweir.link.amqp.Payload;
import io.mailweir.link.amqp.Publisher;
import io.mailweir.notify.Sender;
import java.time.Duration;
import tools.jackson.databind.node.ObjectNode;

/** Publishes each event to the topic exchange, under its type. It has succeeded once the broker has confirmed it. */
public final class AmqpSender implements Sender {
    private final Broker broker;
    private final String exchange;
    private final Publisher publisher;

    public AmqpSender(Broker broker, Duration timeout) {
        String name = broker.name("events");
        this.broker = broker;
        this.exchange = name;
        this.publisher = new Publisher(
                broker,
                name,
                timeout,
                line -> line.run(timeout, channel -> channel.exchangeDeclare(name, BuiltinExchangeType.TOPIC, true)));
    }

    /** Makes the exchange ahead of the first event, so that an application can bind to it. */
    @Override
    public void prepare() {
        publisher.prepare();
    }

    @Override
    public Outcome call(ObjectNode event) throws InterruptedException {
        String type = event.path("type").asString();
        var properties = new AMQP.BasicProperties.Builder()
                .contentType("application/json")
                .type(type)
                .messageId(event.path("id").asString());
        return publisher.publish(exchange, type, properties, Payload.of(Json.MAPPER.writeValueAsBytes(event)))
                ? new Outcome.Done()
                : UNHEARD;
    }

    @Override
    public String check() {
        return broker.check();
    }

    @Override
    public void close() {
        publisher.close();
    }
}
