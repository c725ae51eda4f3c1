/** Daily counts of mail and bounces, kept by difference so that a chart reads a few rows however much is stored. */
@NullMarked
package io.mailweir.process.tally;

import org.jspecify.annotations.NullMarked;
