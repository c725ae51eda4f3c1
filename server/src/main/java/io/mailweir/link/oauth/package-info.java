/** Gets and renews the access tokens with which a source or the relay signs in (RFC 6749). No error or log holds a token. */
@NullMarked
package io.mailweir.link.oauth;

import org.jspecify.annotations.NullMarked;
