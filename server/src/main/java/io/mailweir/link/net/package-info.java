/** Listening sockets, with bounds on how many peers there are and on how long each may keep us waiting. */
@NullMarked
package io.mailweir.link.net;

import org.jspecify.annotations.NullMarked;
