/** Messages as the API, the events and IMAP show them. What is not among the facts is read from the stored bytes when it is shown. */
@NullMarked
package io.mailweir.process.view;

import org.jspecify.annotations.NullMarked;
