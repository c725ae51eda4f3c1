/** Reads a stored mail from its bytes, or from the stub that retention has left in their place. */
@NullMarked
package io.mailweir.process.stored;

import org.jspecify.annotations.NullMarked;
