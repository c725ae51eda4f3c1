/** The mail that still waits, to be processed or for a call to a subscriber. */
@NullMarked
package io.mailweir.process.queue;

import org.jspecify.annotations.NullMarked;
