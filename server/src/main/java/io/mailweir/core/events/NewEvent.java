package io.mailweir.core.events;

/**
 * An event that has no place in the log yet.
 *
 * @param subject the id or address that it is about
 * @param data a JSON object
 */
public record NewEvent(String type, String subject, String data) {}
