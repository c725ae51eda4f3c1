/** The log of what happened. Events are history: written once, in the round that causes them, without gaps. */
@NullMarked
package io.mailweir.core.events;

import org.jspecify.annotations.NullMarked;
