/** The reports that are on record, and the mail that shows an address to work. Only a round changes either. */
@NullMarked
package io.mailweir.process.bounce;

import org.jspecify.annotations.NullMarked;
