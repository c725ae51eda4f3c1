/**
 * The web console. It is a client of the HTTP API that calls it with the visitor's session, so it can show and do no more
 * than their token allows. All pages lie in one folder and every URL is relative, so any path prefix works.
 */
@NullMarked
package io.mailweir.access.console;

import org.jspecify.annotations.NullMarked;
