package io.mailweir.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link Handler} is told. */
public interface Event {
    /** The same for every attempt, so that a repeat can be recognised. */
    String id();

    /** Such as {@code message.received}. */
    String type();

    /** The {@code data} that a webhook gets, as maps, lists, strings, numbers and booleans. */
    Map<String, @Nullable Object> data();

    /** The mail of a {@code message.*} event. Any other type throws an IllegalStateException. */
    Message message();
}
