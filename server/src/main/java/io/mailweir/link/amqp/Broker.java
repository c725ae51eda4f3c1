package io.mailweir.link.amqp;

import io.mailweir.core.Url;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A RabbitMQ, and our names on it. Its text holds no password.
 *
 * @param authorities a PEM file of the certificates to trust in place of the system's
 */
public record Broker(Url url, @Nullable Path authorities, String prefix) {
    public static final String DEFAULT_PREFIX = "mailweir";

    /** The name of one of our queues or exchanges. */
    public String name(String suffix) {
        return prefix + "." + suffix;
    }

    /** Connects and hangs up, or throws a {@link Failure}. */
    public String check() {
        new BrokerLine(this, "check").close();
        return this + " answers";
    }

    @Override
    public String toString() {
        return "RabbitMQ at " + url.uri().getRawAuthority();
    }
}
