/** Tells subscribers of events, at least once. Each has its own cursor in the log and its own queue of jobs. */
@NullMarked
package io.mailweir.notify;

import org.jspecify.annotations.NullMarked;
