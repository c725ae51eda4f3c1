package io.mailweir.core;

/** A request, message or file that is wrong as it stands, so that sending it again is of no use. */
public final class BadInput extends RuntimeException {
    public BadInput(String cause) {
        super(cause, null, false, false);
    }
}
