package io.mailweir.process.bounce;

import org.jspecify.annotations.Nullable;

/**
 * How a bounce is tied to its address.
 *
 * @param held whether it waits for an operator, since its evidence was not enough when it came
 * @param probe whether it answers a probe
 * @param context the application's JSON object, from the return path
 */
record Proof(
        Evidence evidence,
        boolean held,
        boolean probe,
        @Nullable String context) {
    Proof released() {
        return new Proof(evidence, false, probe, context);
    }

    /** Trust is judged once. Reading the mail again can only bring better evidence, and never holds what has counted. */
    Proof updatedBy(Proof later) {
        if (!later.evidence.isBetterThan(evidence)) {
            return this;
        }
        return held ? later : later.released();
    }
}
