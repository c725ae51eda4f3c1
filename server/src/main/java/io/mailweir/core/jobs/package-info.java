/**
 * Durable jobs in named queues. A job runs at least once: it is claimed under a lease, tried again after growing
 * waits, and at last kept as a dead letter. Only the holder of the newest claim can record an outcome.
 */
@NullMarked
package io.mailweir.core.jobs;

import org.jspecify.annotations.NullMarked;
