/** Two extensions that find the help desk ticket of a mail, and a handler that files it. {@code docs/extensions.md} shows how to install them. */
@NullMarked
package io.mailweir.example;

import org.jspecify.annotations.NullMarked;
