/** The disabled list as a file: for spreadsheets and Postfix, and from other tools. */
@NullMarked
package io.mailweir.process.lists;

import org.jspecify.annotations.NullMarked;
