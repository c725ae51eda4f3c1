package io.mailweir.access.imap.mime;

import java.io.IOException;
import java.io.InputStream;

/** Gives mail the line ends that IMAP demands. A NUL, which no literal may hold, becomes 0x80. */
public final class CrlfStream extends InputStream {
    private final InputStream raw;
    private final byte[] buffer = new byte[4096];
    private int at;
    private int end;
    private boolean afterCr;

    public CrlfStream(InputStream raw) {
        this.raw = raw;
    }

    @Override
    public int read() throws IOException {
        if (at == end) {
            at = 0;
            end = Math.max(0, raw.read(buffer));
            if (end == 0) {
                return -1;
            }
        }
        int next = buffer[at] == '\n' && !afterCr ? '\r' : buffer[at++] & 0xff;
        afterCr = next == '\r';
        return next == 0 ? 0x80 : next;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        int count = 0;
        for (int next; count < length && (next = read()) >= 0; ) {
            target[offset + count++] = (byte) next;
        }
        return count == 0 && length > 0 ? -1 : count;
    }
}
