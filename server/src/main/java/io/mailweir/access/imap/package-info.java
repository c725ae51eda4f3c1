/**
 * Serves a mailbox's folders by IMAP4rev1 to whoever has a token for it. Every change is a command that a round applies, so a
 * session holds no lock, and every read is a page of mail or a chunk of one.
 */
@NullMarked
package io.mailweir.access.imap;

import org.jspecify.annotations.NullMarked;
