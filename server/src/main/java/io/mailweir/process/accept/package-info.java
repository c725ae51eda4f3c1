/** Bytes and an envelope become a stored message in a mailbox. {@link io.mailweir.process.accept.Acceptance#store} is the one point at which a mail becomes ours. Nothing but the header is read before it, and that only where a priority rule asks. */
@NullMarked
package io.mailweir.process.accept;

import org.jspecify.annotations.NullMarked;
