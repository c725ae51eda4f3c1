/**
 * The HTTP API. Everything under {@code /v1} needs a token with the route's scope, which is checked before the body is
 * read. Errors are RFC 9457 problems. Large answers are streamed.
 */
@NullMarked
package io.mailweir.access.http;

import org.jspecify.annotations.NullMarked;
