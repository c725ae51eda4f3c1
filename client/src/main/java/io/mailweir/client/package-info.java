/** Calls a running service. Plain blocking code, with a timeout on every call. */
@NullMarked
package io.mailweir.client;

import org.jspecify.annotations.NullMarked;
