/** Backs a store up, restores it, and moves it to PostgreSQL. A backup is trusted like the store itself. */
@NullMarked
package io.mailweir.app.backup;

import org.jspecify.annotations.NullMarked;
