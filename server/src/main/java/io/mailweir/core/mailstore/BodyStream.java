package io.mailweir.core.mailstore;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.function.LongFunction;

/** A body's bytes, of which one chunk is in memory at a time. It holds nothing that needs closing. */
final class BodyStream extends InputStream {
    private final long size;
    private final LongFunction<byte[]> chunkAt;
    private ByteArrayInputStream chunk;
    private long fetched;

    BodyStream(long size, byte[] firstChunk, LongFunction<byte[]> chunkAt) {
        this.size = size;
        this.chunkAt = chunkAt;
        this.chunk = new ByteArrayInputStream(firstChunk);
        this.fetched = firstChunk.length;
    }

    @Override
    public int read() {
        return current().read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
        return length == 0 ? 0 : current().read(buffer, offset, length);
    }

    private ByteArrayInputStream current() {
        if (chunk.available() == 0 && fetched < size) {
            byte[] next = chunkAt.apply(fetched);
            fetched += next.length;
            chunk = new ByteArrayInputStream(next);
        }
        return chunk;
    }
}
