/**
 * Transactions on SQLite or PostgreSQL. What differs between the two is in {@link io.mailweir.core.db.Dialect} and the
 * migrations. Every call runs on a bounded pool of platform threads, and waits for its turn only up to a deadline.
 */
@NullMarked
package io.mailweir.core.db;

import org.jspecify.annotations.NullMarked;
