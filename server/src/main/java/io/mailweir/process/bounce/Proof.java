package io.mailweir.process.bounce;

import org.jspecify.annotations.Nullable;

/**
 * How a bounce is tied to its address.
 *
 * @param held whether it waits for an operator, since its evidence was not enough when it came
 * @param mayDisable whether its evidence was enough to disable the address when it came, or an operator has released it
 * @param probe whether it answers a probe
 * @param context the application's JSON object, from the return path
 */
record Proof(
        Evidence evidence,
        boolean held,
        boolean mayDisable,
        boolean probe,
        @Nullable String context) {
    Proof released() {
        return new Proof(evidence, false, true, probe, context);
    }

    /** Trust is judged once. Reading the mail again can only bring better evidence, and never holds what has counted. */
    Proof updatedBy(Proof later) {
        return later.evidence.isBetterThan(evidence)
                ? new Proof(
                        later.evidence, held && later.held, mayDisable || later.mayDisable, later.probe, later.context)
                : this;
    }

    /** An operator who widens the trust means it for the bounces so far too. */
    boolean disablesUnder(Evidence.Trust trust) {
        return mayDisable || evidence.disablesUnder(trust);
    }
}
