/** The extensions that derive a mail's facts, what they may read, and the marks that users put on senders. */
@NullMarked
package io.mailweir.process.classify;

import org.jspecify.annotations.NullMarked;
