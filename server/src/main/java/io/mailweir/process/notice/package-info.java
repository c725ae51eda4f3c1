/** Makes reports of the notices among stored mail, and of the refusals that a sender got. Anyone can write a notice, so each report gets its evidence here. */
@NullMarked
package io.mailweir.process.notice;

import org.jspecify.annotations.NullMarked;
