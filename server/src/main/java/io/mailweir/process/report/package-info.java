/**
 * Whatever says how a mail to an address fared, in one form: a {@link io.mailweir.process.report.Report}. Whether it counts is decided
 * once, by {@link io.mailweir.process.report.Weight#of}. Nothing here reads the store.
 */
@NullMarked
package io.mailweir.process.report;

import org.jspecify.annotations.NullMarked;
