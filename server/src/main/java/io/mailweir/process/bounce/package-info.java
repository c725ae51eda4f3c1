/** Bounces, the score that they add up to, and the decision to disable an address. Only a round changes any of it. */
@NullMarked
package io.mailweir.process.bounce;

import org.jspecify.annotations.NullMarked;
