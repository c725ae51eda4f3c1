/** A Maildir as a source. A mail is known by its unique name, which stays when another program renames its file. */
@NullMarked
package io.mailweir.intake.maildir;

import org.jspecify.annotations.NullMarked;
