package io.mailweir.process.returnpath;

import io.mailweir.api.Heading;
import io.mailweir.api.Verdict;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Round;
import io.mailweir.core.mailstore.Delivery;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a tag in a mail proves, as of the time when that mail was received.
 *
 * @param mail null for a forgery, and where its record is gone
 */
public record Tie(Tag tag, Validity validity, @Nullable Outgoing mail) {
    /** Whether the tag holds. */
    public enum Validity {
        VALID,
        EXPIRED,
        /** It is ours and has not expired, but its record is gone, as after a restore. */
        UNKNOWN,
        FORGED
    }

    /** Empty when the address, Message-ID or token has no tag. */
    public static Optional<Tie> in(Transaction tx, String text, Instant receivedAt) {
        return Tag.in(text).map(tag -> {
            if (!SigningKeys.verify(tx, tag, receivedAt)) {
                return new Tie(tag, Validity.FORGED, null);
            }
            Outgoing mail = ReturnPaths.find(tx, tag).orElse(null);
            if (!receivedAt.isBefore(tag.expiry())) {
                return new Tie(tag, Validity.EXPIRED, mail);
            }
            return new Tie(tag, mail == null ? Validity.UNKNOWN : Validity.VALID, mail);
        });
    }

    /** The outgoing mail that a mail answers or reports on. Where it was sent to says more than what it refers to. */
    public static Optional<Tie> of(Transaction tx, List<Delivery> deliveries, Heading heading, Verdict verdict) {
        return Stream.of(
                        deliveries.stream().map(Delivery::recipient),
                        heading.recipients().stream(),
                        Stream.ofNullable(verdict.originalSender()),
                        Stream.ofNullable(verdict.originalMessageId()),
                        heading.references().reversed().stream())
                .flatMap(texts -> texts)
                .flatMap(text -> in(tx, text, deliveries.getFirst().receivedAt()).stream())
                .filter(tie -> tie.validity == Validity.VALID)
                .findFirst();
    }

    public Tag.Use use() {
        return tag.use();
    }

    /** Keeps the outgoing mail's record from being removed. */
    public void keep(Round round) {
        round.overlay(Used.class, () -> new Used(new ArrayList<>())).tags().add(tag);
    }

    private record Used(List<Tag> tags) implements Round.Overlay {
        @Override
        public void write(Transaction tx) {
            ReturnPaths.markUsed(tx, tags);
        }
    }
}
