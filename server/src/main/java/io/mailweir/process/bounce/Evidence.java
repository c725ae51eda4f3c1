package io.mailweir.process.bounce;

import io.mailweir.api.Term;
import org.jspecify.annotations.Nullable;

/** What shows that a bounce is real and whom it is about, from best to worst. */
public enum Evidence implements Term {
    SIGNED_RETURN_PATH(Trust.SIGNED, null),
    SIGNED_MESSAGE_ID(Trust.SIGNED, null),
    /** One of {@code bounces.reporters} has signed the report. */
    AUTHENTICATED_REPORT(Trust.SIGNED, null),
    /** The application or a probe got the refusal while sending. */
    SENDER(Trust.SIGNED, null),
    VERP(Trust.VERP, "its return path is not signed"),
    EXPIRED_SIGNATURE(Trust.ANY, "its signature had expired when it came"),
    WRONG_SIGNATURE(Trust.ANY, "its signature is wrong, or its key was revoked"),
    TEXT(Trust.ANY, "it has no signed return path or Message-ID, and anyone can write its text");

    /** The worst evidence with which a bounce still counts. */
    public enum Trust implements Term {
        SIGNED,
        VERP,
        ANY
    }

    private final Trust needs;
    private final @Nullable String doubt;

    Evidence(Trust needs, @Nullable String doubt) {
        this.needs = needs;
        this.doubt = doubt;
    }

    boolean satisfies(Trust trust) {
        return needs.compareTo(trust) <= 0;
    }

    boolean isBetterThan(Evidence other) {
        return compareTo(other) < 0;
    }

    @Nullable
    String doubt() {
        return doubt;
    }
}
