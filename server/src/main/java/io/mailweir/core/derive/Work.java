package io.mailweir.core.derive;

import java.time.Instant;

/**
 * Something that waits in the inbox.
 *
 * @param type names the {@link Processor} that does it
 * @param ref the id of the input that it is about
 *
 * @param rank orders a lane, earliest first
 * @param bytes how much there is to read, which bounds a round
 */
public record Work(String type, long ref, Lane lane, Instant rank, long bytes) {}
