/** The few ways in which Mailweir's threads wait and take turns. Each class runs by itself, with {@code java FILE}. */
@NullMarked
package example.concurrency;

import org.jspecify.annotations.NullMarked;
