/** Calls a subscriber by the Standard Webhooks specification. A call is bounded in time, and its answer in size. */
@NullMarked
package io.mailweir.notify.webhook;

import org.jspecify.annotations.NullMarked;
