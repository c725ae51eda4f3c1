/** Reads {@code mailweir.toml} and the environment into each package's settings. No error quotes a secret. */
@NullMarked
package io.mailweir.app.config;

import org.jspecify.annotations.NullMarked;
