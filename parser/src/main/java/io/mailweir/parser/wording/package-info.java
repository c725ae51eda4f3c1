/** Internal: what mail systems say, as one table ({@code wording.txt}), and the small engine that finds it in a text. */
@NullMarked
package io.mailweir.parser.wording;

import org.jspecify.annotations.NullMarked;
