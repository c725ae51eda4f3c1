/**
 * Which mail goes first. A sender can claim any From and Subject, so a rule on those decides only the order of work.
 */
@NullMarked
package io.mailweir.process.priority;

import org.jspecify.annotations.NullMarked;
