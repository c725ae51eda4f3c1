/** Helps to test what is written against Mailweir's {@code api}. */
@NullMarked
package io.mailweir.testkit;

import org.jspecify.annotations.NullMarked;
