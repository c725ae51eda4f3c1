/** The command line. Results go to standard output, and an error is one line on standard error. */
@NullMarked
package io.mailweir.app.cli;

import org.jspecify.annotations.NullMarked;
