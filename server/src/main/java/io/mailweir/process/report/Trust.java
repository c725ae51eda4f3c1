package io.mailweir.process.report;

import io.mailweir.api.Term;

/** The setting {@code bounces.trust}: which {@link Evidence} a report needs in order to score, and to disable its address. */
public enum Trust implements Term {
    /** A signature, for both. */
    SIGNED,
    /** A signature or a VERP address, for both. */
    VERP,
    /** Any report scores, and only one that a stranger could not have made disables. */
    CONFIRMED,
    /** Any report does both. */
    ANY
}
