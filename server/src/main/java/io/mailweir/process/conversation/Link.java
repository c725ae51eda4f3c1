package io.mailweir.process.conversation;

import java.nio.ByteBuffer;
import org.apache.commons.codec.digest.DigestUtils;

/** A Message-ID within a mailbox, as a number: 64 bits of a hash keep an index small, and cannot be aimed at another's. */
public final class Link {
    private Link() {}

    public static long of(String mailbox, String messageId) {
        return ByteBuffer.wrap(DigestUtils.sha256(mailbox + " " + messageId)).getLong();
    }
}
