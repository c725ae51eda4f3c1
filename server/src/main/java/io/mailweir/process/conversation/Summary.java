package io.mailweir.process.conversation;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sum of a conversation's members. The order in which they are added makes no difference, except to the id.
 *
 * @param id the public one, which is the oldest of its labels
 * @param labels how many it has
 * @param participants of very many, the first in the alphabet
 * @param announced whether subscribers were told of any of its mail
 */
record Summary(
        long id,
        int labels,
        String mailbox,
        Opening opening,
        Instant lastAt,
        List<String> participants,
        long messages,
        long unread,
        long personal,
        boolean announced) {
    private static final int MAX_PARTICIPANTS = 100;

    /** The earliest mail, which gives the subject. */
    record Opening(
            Instant at,
            boolean isReply,
            long message,
            @Nullable String subject) {}

    private static final Comparator<Opening> EARLIEST =
            Comparator.comparing(Opening::at).thenComparing(Opening::isReply).thenComparingLong(Opening::message);

    /** A conversation of one mail. */
    static Summary of(Member mail) {
        return new Summary(
                mail.id(),
                1,
                mail.mailbox(),
                new Opening(mail.at(), mail.isReply(), mail.id(), mail.subject()),
                mail.at(),
                union(mail.participants(), List.of()),
                1,
                mail.seen() ? 0 : 1,
                mail.personal() ? 1 : 0,
                mail.announced());
    }

    Summary merged(Summary other) {
        return sum(Math.min(id, other.id), labels + other.labels, other);
    }

    Summary with(Member mail) {
        return sum(id, labels, of(mail));
    }

    Summary recounted(Member before, Member after) {
        Summary less = of(before);
        Summary more = of(after);
        return new Summary(
                id,
                labels,
                mailbox,
                opening,
                lastAt,
                participants,
                messages,
                unread - less.unread + more.unread,
                personal - less.personal + more.personal,
                announced || more.announced);
    }

    private Summary sum(long sumId, int sumLabels, Summary other) {
        return new Summary(
                sumId,
                sumLabels,
                mailbox,
                EARLIEST.compare(opening, other.opening) <= 0 ? opening : other.opening,
                lastAt.isAfter(other.lastAt) ? lastAt : other.lastAt,
                union(participants, other.participants),
                messages + other.messages,
                unread + other.unread,
                personal + other.personal,
                announced || other.announced);
    }

    private static List<String> union(List<String> some, List<String> others) {
        return Stream.concat(some.stream(), others.stream())
                .sorted()
                .distinct()
                .limit(MAX_PARTICIPANTS)
                .toList();
    }
}
