/** Mails the addresses that bounces have disabled, to learn whether they work again. It is the only mail that we send. */
@NullMarked
package io.mailweir.outgoing.probe;

import org.jspecify.annotations.NullMarked;
