/** Tells Postfix whether a recipient is disabled. The protocol has no sign-in, so whoever can connect may ask. */
@NullMarked
package io.mailweir.access.socketmap;

import org.jspecify.annotations.NullMarked;
