package io.mailweir.core.mailstore;

import io.mailweir.core.db.StoreException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A mail's bytes while they arrive. Its buffer grows as far as a budget that all drafts share allows, and a full
 * buffer is staged in the store. So a draft never waits for memory: under pressure its chunks are just smaller.
 */
public final class Draft implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Draft.class);
    private static final int OWN_BYTES = 8 << 10;
    private static final int HEAD_BYTES = 64 << 10;

    private final Bodies bodies;
    private final Semaphore bufferRoom;
    private final MessageDigest digest = DigestUtils.getSha256Digest();
    private byte[] buffer = new byte[OWN_BYTES];
    private int buffered;
    private long staged;
    private long bareLineEnds;
    private byte last;
    private @Nullable Long stagedId;
    private byte @Nullable [] hash;
    private byte @Nullable [] head;

    Draft(Bodies bodies, Semaphore bufferRoom) {
        this.bodies = bodies;
        this.bufferRoom = bufferRoom;
    }

    public void write(byte[] bytes, int offset, int length) {
        digest.update(bytes, offset, length);
        for (int i = offset; i < offset + length; i++) {
            bareLineEnds += bytes[i] == '\n' && last != '\r' ? 1 : 0;
            last = bytes[i];
        }
        for (int done = 0; done < length; ) {
            if (buffered == buffer.length) {
                makeRoom();
            }
            int count = Math.min(length - done, buffer.length - buffered);
            System.arraycopy(bytes, offset + done, buffer, buffered, count);
            buffered += count;
            done += count;
        }
    }

    private void makeRoom() {
        if (buffer.length < Bodies.CHUNK_BYTES && bufferRoom.tryAcquire(buffer.length)) {
            buffer = Arrays.copyOf(buffer, 2 * buffer.length);
        } else {
            head = head();
            stagedId = bodies.stage(stagedId, staged, buffer);
            staged += buffered;
            buffered = 0;
        }
    }

    public long size() {
        return staged + buffered;
    }

    long crlfSize() {
        return size() + bareLineEnds;
    }

    /** The first bytes, among which the header nearly always is. */
    public byte[] head() {
        return head != null ? head : Arrays.copyOf(buffer, Math.min(buffered, HEAD_BYTES));
    }

    /** Ends the draft: nothing is written after this. */
    byte[] hash() {
        if (hash == null) {
            hash = digest.digest();
        }
        return hash;
    }

    /** The body that has its first chunks, or null while all of it fits the buffer. */
    @Nullable
    Long stagedId() {
        return stagedId;
    }

    /** The bytes that have not been staged. */
    byte[] tail() {
        return Arrays.copyOf(buffer, buffered);
    }

    /** Gives the buffer back, and with it whatever was staged and not published. */
    @Override
    public void close() {
        bufferRoom.release(buffer.length - OWN_BYTES);
        if (stagedId != null) {
            try {
                bodies.abandon(stagedId);
            } catch (StoreException e) {
                LOG.debug("a staged body waits for the sweeper: {}", e.getMessage());
            }
        }
    }
}
