/**
 * A stored message becomes facts, which are kept right as their inputs change. Each change goes to the
 * {@link io.mailweir.process.facts.Projection}s, of which this package knows none.
 */
@NullMarked
package io.mailweir.process.facts;

import org.jspecify.annotations.NullMarked;
