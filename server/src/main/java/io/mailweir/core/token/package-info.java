/** Who may do what. A token is shown once, when it is made; the store keeps only its hash. */
@NullMarked
package io.mailweir.core.token;

import org.jspecify.annotations.NullMarked;
