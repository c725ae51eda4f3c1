/**
 * An IMAP folder as a source (RFC 9051). Mail is named by UIDVALIDITY and UID alone, so another client's changes cannot
 * mislead it. The server is trusted with the account's secret once its certificate has been checked.
 */
@NullMarked
package io.mailweir.intake.imap;

import org.jspecify.annotations.NullMarked;
