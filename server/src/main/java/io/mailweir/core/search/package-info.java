/** The words of mail, and what people type to find them. The index can be made again from the mail at any time. */
@NullMarked
package io.mailweir.core.search;

import org.jspecify.annotations.NullMarked;
