package example.forum;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import io.mailweir.client.Refusal;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import tools.jackson.databind.json.JsonMapper;

/** Publishes refusals and resets. The broker keeps them while Mailweir is down. A busy site would keep its connection. */
record RabbitReports(URI broker) implements Reports {
    @Override
    public void report(Refusal refusal) throws IOException {
        publish("mailweir.smtp-failures", refusal);
    }

    @Override
    public void reset(String address) throws IOException {
        publish("mailweir.resets", Map.of("address", address, "force", true));
    }

    private void publish(String queue, Object message) throws IOException {
        try {
            var factory = new ConnectionFactory();
            factory.setUri(broker);
            try (Connection connection = factory.newConnection();
                    Channel channel = connection.createChannel()) {
                channel.queueDeclare(queue, true, false, false, null);
                channel.confirmSelect();
                var properties = MessageProperties.MINIMAL_PERSISTENT_BASIC
                        .builder()
                        .messageId(UUID.randomUUID().toString())
                        .build();
                channel.basicPublish("", queue, properties, JsonMapper.shared().writeValueAsBytes(message));
                channel.waitForConfirmsOrDie(10_000);
            }
        } catch (GeneralSecurityException | TimeoutException | InterruptedException e) {
            throw new IOException(e);
        }
    }
}
