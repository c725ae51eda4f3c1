/**
 * Fetches mail from a folder that others use too. Each mail that is found gets a row, which goes from waiting to stored
 * in the commit that stores it. Whatever is done to the folder comes after that, and is harmless when it is repeated.
 * One node at a time has a source.
 */
@NullMarked
package io.mailweir.intake.source;

import org.jspecify.annotations.NullMarked;
