package io.mailweir.client;

import java.io.IOException;

/** The service answered with an error. The message is the problem's {@code detail}. */
public final class ApiException extends IOException {
    private final int status;

    ApiException(int status, String detail) {
        super(detail);
        this.status = status;
    }

    /** The HTTP status. */
    public int status() {
        return status;
    }
}
