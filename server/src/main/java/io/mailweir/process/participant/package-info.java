/** Who takes part in which mail, by the exact address. Export and erasure rest on it, so it is the same on every database. */
@NullMarked
package io.mailweir.process.participant;

import org.jspecify.annotations.NullMarked;
