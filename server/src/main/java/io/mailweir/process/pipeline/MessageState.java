package io.mailweir.process.pipeline;

import static java.util.Objects.requireNonNull;

import io.mailweir.api.Audience;
import io.mailweir.core.derive.Bundle;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.conversation.Member;
import io.mailweir.process.folder.Folder;
import io.mailweir.process.folder.Place;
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

    /** Null until it has been processed. */
    @Nullable
    Place place() {
        return facts == null
                ? null
                : new Place(
                        message.mailbox(),
                        Folder.of(facts.verdict().kind(), facts.audience() == Audience.BULK, flags.shelf()));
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
