/** How to reach another's mail server, and who we are there. */
@NullMarked
package io.mailweir.core.account;

import org.jspecify.annotations.NullMarked;
