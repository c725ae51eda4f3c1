/** Internal: a mail's syntax (RFC 5322 and MIME) on top of mime4j. Knows nothing of what a mail means. */
@NullMarked
package io.mailweir.parser.mime;

import org.jspecify.annotations.NullMarked;
