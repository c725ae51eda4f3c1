package io.mailweir.process.participant;

import io.mailweir.api.Term;
import io.mailweir.process.Address;

/** Someone's part in a mail. */
public record Participant(Address address, Role role) {
    /** Where the mail has the address. */
    public enum Role implements Term {
        /** From, Sender, Reply-To, their Resent forms, or the envelope's sender. */
        SENDER,
        /** To, Cc, Bcc or their Resent forms. */
        RECIPIENT,
        /** The envelope's recipient. */
        DELIVERED_TO,
        /** A notice names it, or it answers a mail that went there. */
        ABOUT
    }
}
