package io.mailweir.core;

import io.mailweir.api.Term;

/** How urgent a mail and its work are, from highest to lowest. */
public enum Level implements Term {
    RED,
    AMBER,
    GREEN
}
