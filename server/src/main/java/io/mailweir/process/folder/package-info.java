/** The folders in which IMAP shows a mailbox's mail. Where a mail lies is a fact; the UID that it got there is history. */
@NullMarked
package io.mailweir.process.folder;

import org.jspecify.annotations.NullMarked;
