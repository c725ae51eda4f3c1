package io.mailweir.core.events;

import org.jspecify.annotations.Nullable;

/**
 * An event that has no place in the log yet.
 *
 * @param subject the id or address that it is about
 * @param data a JSON object
 * @param cause the id of the entity whose arrival or change brought it about, if there is one
 */
public record NewEvent(
        String type, String subject, String data, @Nullable Long cause) {
    public NewEvent(String type, String subject, String data) {
        this(type, subject, data, null);
    }
}
