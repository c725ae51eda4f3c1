/** Internal: the built-in extensions, which need nothing but the public {@code api}. */
@NullMarked
package io.mailweir.parser.facts;

import org.jspecify.annotations.NullMarked;
