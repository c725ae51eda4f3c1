/**
 * Calls the user's Java handlers. They are trusted, since they run inside the service, but not to return or to
 * succeed: each has its own threads, of which there is a bounded number.
 */
@NullMarked
package io.mailweir.notify.handler;

import org.jspecify.annotations.NullMarked;
