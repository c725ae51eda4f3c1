package io.mailweir.core.derive;

import java.time.Instant;

/**
 * Something that waits in the inbox.
 *
 * @param type names the {@link Processor} that does it
 * @param ref the id of the input that it is about
 * @param lane lower lanes go first
 * @param rank orders a lane, earliest first
 * @param bytes how much there is to read, which bounds a round
 */
public record Work(String type, long ref, int lane, Instant rank, long bytes) {}
