package io.mailweir.process.bounce;

import java.util.List;

/** The score after some bounces, and whether one of them was, in its day, enough to disable the address. */
record Fold(BounceScore score, boolean disables) {
    static Fold of(BounceScore start, List<Bounce> bounces, BounceSettings rules) {
        BounceScore score = start;
        boolean disables = false;
        for (Bounce bounce : bounces) {
            score = score.after(bounce.receivedAt(), rules);
            disables |= score.value() > rules.threshold()
                    || rules.disableAtOnce().contains(bounce.details().reason());
        }
        return new Fold(score, disables);
    }
}
