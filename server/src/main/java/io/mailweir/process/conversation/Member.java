package io.mailweir.process.conversation;

import io.mailweir.api.Heading;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.Address;
import io.mailweir.process.facts.MessageIdKey;
import io.mailweir.process.facts.MessageState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one mail adds to its conversation.
 *
 * @param links the {@link MessageIdKey}s of its own Message-ID and of those that it refers to
 * @param participants its author and recipients
 * @param announced whether subscribers were told of it
 */
record Member(
        long id,
        String mailbox,
        List<Long> links,
        @Nullable String subject,
        Instant at,
        boolean isReply,
        List<String> participants,
        boolean seen,
        boolean personal,
        boolean announced) {
    /** The mail of a banned sender is a conversation of its own, which is neither personal nor announced. */
    static Member of(MessageState state) {
        StoredMessage message = state.message();
        Heading heading = state.heading();
        boolean banned = state.flags().banned();
        Instant date = heading.date();
        // A date in the future would keep the conversation at the top of every list.
        boolean credible = date != null
                && date.isAfter(Instant.EPOCH)
                && date.isBefore(message.receivedAt().plus(Duration.ofDays(1)));
        return new Member(
                message.id(),
                message.mailbox(),
                banned
                        ? List.of()
                        : Stream.concat(Stream.ofNullable(heading.messageId()), heading.references().stream())
                                .map(id -> MessageIdKey.of(message.mailbox(), id))
                                .distinct()
                                .toList(),
                heading.subject(),
                date != null && credible ? date : message.receivedAt(),
                !heading.references().isEmpty(),
                Stream.concat(Stream.ofNullable(heading.from()), heading.recipients().stream())
                        .map(Address::of)
                        .filter(Address::isValid)
                        .map(Address::text)
                        .toList(),
                state.flags().seen(),
                !banned && state.audience().isPersonal(),
                !banned && state.announced());
    }

    /** Whether both are the same but for being seen, personal or announced. A summary can follow such a change without being added up anew. */
    boolean differsOnlyInCounts(Member other) {
        return equals(new Member(
                other.id,
                other.mailbox,
                other.links,
                other.subject,
                other.at,
                other.isReply,
                other.participants,
                seen,
                personal,
                announced));
    }
}
