package io.mailweir.process.facts;

import java.nio.ByteBuffer;
import org.apache.commons.codec.digest.DigestUtils;

/** A Message-ID within a mailbox, as a number. 64 bits of a hash keep an index small, and are too many for a sender to find an id that has another's number. The tables call it a link. */
public final class MessageIdKey {
    private MessageIdKey() {}

    public static long of(String mailbox, String messageId) {
        return ByteBuffer.wrap(DigestUtils.sha256(mailbox + " " + messageId)).getLong();
    }
}
