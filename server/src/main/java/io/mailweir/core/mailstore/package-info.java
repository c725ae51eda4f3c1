/**
 * Raw mail and its envelopes, exactly as they arrived. It never looks inside a mail. Bytes move in chunks, so that
 * memory and the length of a transaction do not depend on a mail's size.
 */
@NullMarked
package io.mailweir.core.mailstore;

import org.jspecify.annotations.NullMarked;
