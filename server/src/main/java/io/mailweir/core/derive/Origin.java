package io.mailweir.core.derive;

import io.mailweir.api.Term;

/** Why work is done. Only live work announces a mail or disables an address. */
public enum Origin implements Term {
    LIVE,
    PAST,
    REDERIVATION
}
