/** What mail means: from its acceptance to its facts and to the scores of addresses. */
@NullMarked
package io.mailweir.process;

import org.jspecify.annotations.NullMarked;
