package io.mailweir.access.console;

import io.mailweir.api.Blame;
import io.mailweir.api.Term;

/** The blames, as the charts group them. */
public enum Fault implements Term {
    THEIRS("Dead or unreachable addresses"),
    OURS("Our own faults"),
    UNCLEAR("Unclear");

    private final String heading;

    Fault(String heading) {
        this.heading = heading;
    }

    public static Fault of(String blame) {
        return switch (Term.of(Blame.class, blame)) {
            case RECIPIENT, NETWORK -> THEIRS;
            case SENDER, CONTENT -> OURS;
            case UNKNOWN -> UNCLEAR;
        };
    }

    public String heading() {
        return heading;
    }
}
