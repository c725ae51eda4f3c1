package io.mailweir.core.events;

import java.time.Instant;

/**
 * An entry of the log.
 *
 * @param number its place in the log, from 1
 * @param subject the id or address that it is about
 * @param data a JSON object
 */
public record Event(long number, String type, Instant at, String subject, String data) {}
