/** Fills the search index behind processing, on one node. */
@NullMarked
package io.mailweir.process.search;

import org.jspecify.annotations.NullMarked;
