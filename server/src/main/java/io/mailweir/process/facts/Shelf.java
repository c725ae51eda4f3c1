package io.mailweir.process.facts;

import io.mailweir.api.Term;

/** Where a person has put a mail, whatever its facts are. */
public enum Shelf implements Term {
    NONE,
    ARCHIVE,
    TRASH
}
