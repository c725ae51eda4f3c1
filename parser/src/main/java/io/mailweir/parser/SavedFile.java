package io.mailweir.parser;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** Undoes what saving a mail as a file may have done to it. */
final class SavedFile {
    private static final int LOOKAHEAD = 4096;
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private SavedFile() {}

    /**
     * Skips a byte-order mark and empty lines at the start. When the first line ends in a lone CR, every CR becomes LF.
     * A leading {@code From } line needs no care: it is not a field, and so is passed over like any such line.
     */
    static InputStream repair(InputStream raw) throws IOException {
        byte[] head = raw.readNBytes(LOOKAHEAD);
        int start = head.length >= 3 && Arrays.equals(head, 0, 3, BYTE_ORDER_MARK, 0, 3) ? 3 : 0;
        while (start < head.length && isLineEnd(head[start])) {
            start++;
        }
        int end = start;
        while (end < head.length && !isLineEnd(head[end])) {
            end++;
        }
        InputStream whole = new ByteArrayInputStream(head, start, head.length - start);
        if (head.length == LOOKAHEAD) {
            whole = new SequenceInputStream(whole, CloseShieldInputStream.wrap(raw));
        }
        boolean loneCr = end + 1 < head.length && head[end] == '\r' && head[end + 1] != '\n';
        boolean doubledCr = loneCr && end + 2 < head.length && head[end + 1] == '\r' && head[end + 2] == '\n';
        return loneCr ? new CrReplacing(whole, doubledCr ? null : (byte) '\n') : whole;
    }

    private static boolean isLineEnd(byte value) {
        return value == '\r' || value == '\n';
    }

    /** Replaces each CR, or drops it where CRLF was converted a second time and became CRCRLF. */
    private static final class CrReplacing extends InputStream {
        private final InputStream in;
        private final @Nullable Byte replacement;

        CrReplacing(InputStream in, @Nullable Byte replacement) {
            this.in = in;
            this.replacement = replacement;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int kept = 0;
            while (kept == 0 && length > 0) {
                int count = in.read(buffer, offset, length);
                if (count < 0) {
                    return -1;
                }
                for (int i = offset; i < offset + count; i++) {
                    if (buffer[i] != '\r') {
                        buffer[offset + kept++] = buffer[i];
                    } else if (replacement != null) {
                        buffer[offset + kept++] = replacement;
                    }
                }
            }
            return kept;
        }
    }
}
