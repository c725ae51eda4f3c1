/** What a read mail looks like to the code that uses it. Needs nothing but the JDK. */
@NullMarked
package io.mailweir.api;

import org.jspecify.annotations.NullMarked;
