/** All that is held about one person: finds it, hands it over, and erases it. */
@NullMarked
package io.mailweir.process.privacy;

import org.jspecify.annotations.NullMarked;
