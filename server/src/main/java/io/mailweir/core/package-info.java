/** Machinery that knows nothing of what mail means: the store, jobs, events and the deriver. */
@NullMarked
package io.mailweir.core;

import org.jspecify.annotations.NullMarked;
