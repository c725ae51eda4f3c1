/** The grammar of IMAP4rev1 (RFC 3501 section 9) and of our extensions. It knows nothing of sessions or the store. */
@NullMarked
package io.mailweir.access.imap.syntax;

import org.jspecify.annotations.NullMarked;
