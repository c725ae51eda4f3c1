package io.mailweir.process.facts;

import io.mailweir.api.Audience;
import io.mailweir.api.Heading;
import io.mailweir.api.Verdict;
import io.mailweir.core.derive.Bundle;
import io.mailweir.core.mailstore.StoredMessage;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a message now.
 *
 * @param facts null until it has been processed
 * @param announced whether subscribers were told that it was received
 * @param revision rises with each change, so that a subscriber can tell a stale event
 */
public record MessageState(
        StoredMessage message, Flags flags, @Nullable MailFacts facts, boolean announced, long revision) {
    /** Empty until it has been processed, like the heading and the verdict. */
    public Bundle bundle() {
        return facts == null ? Bundle.EMPTY : facts.bundle();
    }

    public Heading heading() {
        return facts == null ? Heading.EMPTY : facts.heading();
    }

    public Verdict verdict() {
        return facts == null ? Verdict.EMPTY : facts.verdict();
    }

    public Audience audience() {
        return facts == null ? Audience.GROUP : facts.audience();
    }

    /** The next revision. */
    MessageState then(Flags nextFlags, @Nullable MailFacts nextFacts) {
        return new MessageState(message, nextFlags, nextFacts, announced, revision + 1);
    }

    MessageState asAnnounced() {
        return new MessageState(message, flags, facts, true, revision);
    }
}
