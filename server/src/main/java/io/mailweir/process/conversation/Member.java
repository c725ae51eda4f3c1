package io.mailweir.process.conversation;

import io.mailweir.api.Heading;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.Address;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one mail adds to its conversation.
 *
 * @param links the {@link Link}s of its own Message-ID and of those that it refers to
 * @param participants its author and recipients
 * @param announced whether subscribers were told of it
 */
public record Member(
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
    public static Member of(StoredMessage message, Heading heading, boolean seen, boolean personal, boolean announced) {
        Instant date = heading.date();
        // A date in the future would keep the conversation at the top of every list.
        boolean credible = date != null
                && date.isAfter(Instant.EPOCH)
                && date.isBefore(message.receivedAt().plus(Duration.ofDays(1)));
        return new Member(
                message.id(),
                message.mailbox(),
                Stream.concat(Stream.ofNullable(heading.messageId()), heading.references().stream())
                        .map(id -> Link.of(message.mailbox(), id))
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
                seen,
                personal,
                announced);
    }

    /** The same in a conversation of its own, which is not personal. */
    public Member apart() {
        return new Member(id, mailbox, List.of(), subject, at, isReply, participants, seen, false, false);
    }

    /** Whether only what is merely counted differs. */
    boolean countsApartEquals(Member other) {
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
