/** A small site that uses Mailweir. Mailweir owns the scores, and the site owns the accounts. */
@NullMarked
package example.forum;

import org.jspecify.annotations.NullMarked;
