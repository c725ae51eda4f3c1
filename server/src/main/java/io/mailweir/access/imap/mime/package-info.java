/**
 * A mail's structure as IMAP tells it: where each part begins and ends, with header values as they were written. The parser
 * gives neither, since it decodes. Text holds one character for each byte.
 */
@NullMarked
package io.mailweir.access.imap.mime;

import org.jspecify.annotations.NullMarked;
