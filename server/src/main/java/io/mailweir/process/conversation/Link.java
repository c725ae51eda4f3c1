package io.mailweir.process.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mailweir.core.Secrets;
import java.nio.ByteBuffer;

/** A Message-ID within a mailbox, as a number: 64 bits of a hash keep an index small, and cannot be aimed at another's. */
public final class Link {
    private Link() {}

    public static long of(String mailbox, String messageId) {
        return ByteBuffer.wrap(Secrets.sha256().digest((mailbox + " " + messageId).getBytes(UTF_8)))
                .getLong();
    }
}
