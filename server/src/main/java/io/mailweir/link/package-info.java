/** The protocols that several stages speak. Nothing here knows what a mail means, or what becomes of it. */
@NullMarked
package io.mailweir.link;

import org.jspecify.annotations.NullMarked;
