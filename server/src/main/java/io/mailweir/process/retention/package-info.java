/**
 * Removes what is older than its limit, a little at a time and on one node. A mail is never removed whole: a stub
 * stays, so that its facts do and the same bytes are still known for a repeat.
 */
@NullMarked
package io.mailweir.process.retention;

import org.jspecify.annotations.NullMarked;
