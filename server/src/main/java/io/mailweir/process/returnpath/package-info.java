/**
 * Signed addresses and Message-IDs for outgoing mail, and what they prove when mail comes back. Whoever got the mail
 * has them, so they prove which mail is meant, and not who is writing.
 */
@NullMarked
package io.mailweir.process.returnpath;

import org.jspecify.annotations.NullMarked;
