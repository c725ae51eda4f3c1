/** Internal: what a mail says about an earlier mail of ours. When the evidence is unclear, it blames nobody. */
@NullMarked
package io.mailweir.parser.notice;

import org.jspecify.annotations.NullMarked;
