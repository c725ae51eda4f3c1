/** How to reach another's mail server, and who we are there. */
@NullMarked
package io.mailweir.link.account;

import org.jspecify.annotations.NullMarked;
