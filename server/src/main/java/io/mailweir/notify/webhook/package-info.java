/** Calls a subscriber by the Standard Webhooks specification. */
@NullMarked
package io.mailweir.notify.webhook;

import org.jspecify.annotations.NullMarked;
