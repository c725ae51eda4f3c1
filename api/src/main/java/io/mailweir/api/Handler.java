package io.mailweir.api;

import java.util.List;

/**
 * Acts on events inside the service, as a webhook would outside it. A jar in {@code extensions/} offers it as a
 * {@link java.util.ServiceLoader} service.
 *
 * <p>It may do I/O and take long. It is called from several threads, and at least once for each event.
 */
public interface Handler {
    /** An exception has the call repeated later. At its timeout, the thread is interrupted. */
    void handle(Event event) throws Exception;

    /** What the configuration, the status and its jobs know it by. */
    default String name() {
        return getClass().getSimpleName();
    }

    /** The types of event that it gets unless the configuration says otherwise. A {@code *} stands for any text. */
    default List<String> events() {
        return List.of("message.received");
    }
}
