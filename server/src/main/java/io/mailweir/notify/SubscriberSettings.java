package io.mailweir.notify;

import java.time.Clock;
import java.util.function.Function;

/** One {@code [[subscriber]]}. */
public record SubscriberSettings(Terms terms, Function<Clock, Sender> senders) {
    public Sender sender(Clock clock) {
        return senders.apply(clock);
    }
}
