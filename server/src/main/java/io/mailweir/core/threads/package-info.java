/** The few ways in which threads wait for one another. */
@NullMarked
package io.mailweir.core.threads;

import org.jspecify.annotations.NullMarked;
