/**
 * Groups a mailbox's mail by the Message-IDs that it has and refers to. Anyone can claim any of those, so membership
 * authorises nothing.
 *
 * <p>A conversation is labelled with the id of the mail that began it. In a merge, the labels of the side that has
 * fewer become aliases of the other's, and no row of a mail is touched.
 */
@NullMarked
package io.mailweir.process.conversation;

import org.jspecify.annotations.NullMarked;
