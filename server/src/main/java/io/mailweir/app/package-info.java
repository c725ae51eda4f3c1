/** Wires the stages into a service. */
@NullMarked
package io.mailweir.app;

import org.jspecify.annotations.NullMarked;
