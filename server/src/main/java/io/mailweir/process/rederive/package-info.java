/**
 * Reads stored mail again on request. Jobs do the reading, outside the deriver, and hand it only the mail whose facts
 * come out differently. So a run that finds nothing writes next to nothing, and new mail is not held up.
 */
@NullMarked
package io.mailweir.process.rederive;

import org.jspecify.annotations.NullMarked;
