/** A throwaway service with a pretend mail server before it and a pretend application behind it. */
@NullMarked
package io.mailweir.app.demo;

import org.jspecify.annotations.NullMarked;
