/**
 * Turns bytes into a read mail. Start with {@link io.mailweir.parser.MailReader}.
 *
 * <p>It trusts nothing in a mail. Time is linear in the input and memory is bounded; {@code docs/bounces.md} lists the
 * limits. The packages below this one are internal.
 */
@NullMarked
package io.mailweir.parser;

import org.jspecify.annotations.NullMarked;
