package io.mailweir.api;

import java.util.Optional;

/** All that an {@link Extension} can know. Each read is recorded, also one that finds nothing. */
public interface FactReader {
    /** The mail itself. A fact that reads only other facts is much cheaper to keep right. */
    Mail mail();

    /** A fact of this mail. It is empty where it does not apply, or its extension failed. */
    <T> Optional<T> fact(Fact<T> fact);

    /**
     * A fact of the first mail in the same mailbox that has this Message-ID. It is empty too until that mail has come.
     * Anyone can claim any Message-ID.
     */
    <T> Optional<T> factOf(String messageId, Fact<T> fact);

    /** How the user has marked a sender. */
    SenderMarks sender(String address);

    /** Whether an address is one of those that are configured for this mail's mailbox. */
    boolean isMailboxAddress(String address);

    /** Whether the mail was delivered to us for an address. Empty when it came without an envelope, as by import. */
    Optional<Boolean> isEnvelopeRecipient(String address);
}
