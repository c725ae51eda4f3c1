package io.mailweir.core.db;

import io.mailweir.core.Failure;
import java.sql.SQLException;

/** A transaction failed. It was rolled back, unless the failure struck during the commit itself. */
public final class StoreException extends Failure {
    /** What went wrong, as far as callers treat it differently. */
    public enum Cause {
        FULL,
        /** The store is down, locked or broken: no fault of the work that was tried. */
        UNAVAILABLE,
        /** The store refused this very statement, and will again. */
        STATEMENT
    }

    private final Cause reason;

    StoreException(Cause reason, String detail) {
        super((reason == Cause.FULL ? "the store is full: " : "the store failed: ") + detail);
        this.reason = reason;
    }

    StoreException(Dialect dialect, SQLException error) {
        this(dialect.causeOf(error), Failure.describe(error));
        initCause(error);
    }

    /** Whether the store itself is in trouble, which no piece of work is to blame for. */
    public static boolean isOutage(Throwable error) {
        return error instanceof StoreException failure && failure.reason != Cause.STATEMENT;
    }

    public Cause reason() {
        return reason;
    }
}
