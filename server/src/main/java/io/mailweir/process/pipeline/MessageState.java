package io.mailweir.process.pipeline;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.derive.Bundle;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.conversation.Member;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a message now.
 *
 * @param facts null until it has been processed
 * @param announced whether subscribers were told that it was received
 * @param revision rises with each change, so that a subscriber can tell a stale event
 */
record MessageState(
        StoredMessage message, Flags flags, @Nullable MailFacts facts, boolean announced, long revision) {
    Bundle bundle() {
        return facts == null ? Bundle.EMPTY : facts.bundle();
    }

    Member asMember() {
        MailFacts known = requireNonNull(facts);
        Member member = Member.of(
                message, known.heading(), flags.seen(), known.audience().isPersonal(), announced);
        return flags.banned() ? member.apart() : member;
    }

    @Nullable
    String messageId() {
        return facts == null ? null : facts.heading().messageId();
    }
}
