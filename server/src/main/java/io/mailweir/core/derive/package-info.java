/**
 * Turns waiting work into facts, decisions and events. It knows nothing about mail.
 *
 * <p>One deriver at a time works in rounds. A round commits only if the engine's revision is still the one that it
 * began with, so all that it read is still true, whichever other node believes itself the deriver.
 */
@NullMarked
package io.mailweir.core.derive;

import org.jspecify.annotations.NullMarked;
