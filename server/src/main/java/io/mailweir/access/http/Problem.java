package io.mailweir.access.http;

import java.util.function.Supplier;

/** An answer other than success. Its message is the problem's {@code detail}. */
final class Problem extends RuntimeException {
    private final int status;

    Problem(int status, String detail) {
        super(detail, null, false, false);
        this.status = status;
    }

    static Problem badRequest(String detail) {
        return new Problem(400, detail);
    }

    static Supplier<Problem> notFound(String thing) {
        return () -> new Problem(404, "there is no such " + thing);
    }

    int status() {
        return status;
    }
}
