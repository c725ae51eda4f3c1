package io.mailweir.core.mailstore;

import io.mailweir.core.Level;
import java.time.Instant;

/**
 * A mail's place in the queue.
 *
 * @param number lies in its level's band, and is for people to read
 * @param rank orders a level, earliest first. Unlike the number, it ages by itself.
 */
public record Priority(Level level, int number, Instant rank) {}
