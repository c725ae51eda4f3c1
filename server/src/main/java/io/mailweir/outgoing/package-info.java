/** The mail that leaves, always through the configured relay. Mailweir never looks up an MX. */
@NullMarked
package io.mailweir.outgoing;

import org.jspecify.annotations.NullMarked;
