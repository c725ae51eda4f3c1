package io.mailweir.link.smtp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mailweir.link.net.Peer;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The framing of the protocol: command lines and the mail's data in, replies out. */
final class Wire {

    static final int MAX_LINE_BYTES = 4096;

    /** A peer that never pauses for the idle time could otherwise send one mail for ever. */
    private static final Duration MAX_TRANSFER = Duration.ofMinutes(30);

    private static final int DATA_BUFFER_BYTES = 16 << 10;
    private static final byte[] END = {'.', '\r', '\n'};

    private final Peer peer;
    private final StringBuilder replies = new StringBuilder();
    private byte[] buffer = new byte[MAX_LINE_BYTES];
    private int start;
    private int end;

    Wire(Peer peer) {
        this.peer = peer;
    }

    /** Replies are sent when we next have to wait for input, so that pipelined commands get one packet (RFC 2920). */
    void reply(String line) {
        replies.append(line).append("\r\n");
    }

    void flush() throws IOException {
        if (!replies.isEmpty()) {
            peer.write(replies.toString().getBytes(UTF_8));
            replies.setLength(0);
        }
    }

    /** Drops what was sent before a TLS handshake, which must not pass as protected (RFC 3207 section 4.2). */
    void discardInput() {
        start = end;
    }

    /** The next command line without its end, or null when the line is too long. */
    @Nullable
    String readLine() throws IOException {
        for (int length = 0; length < MAX_LINE_BYTES; length++) {
            if (start + length == end) {
                fill();
            }
            if (buffer[start + length] == '\n') {
                String line = new String(buffer, start, length, UTF_8);
                start += length + 1;
                return line.stripTrailing();
            }
        }
        return null;
    }

    /**
     * Passes on a mail's data, less the dots of RFC 5321 section 4.5.2. Only CRLF ends a line here: to honour a bare LF
     * before the final dot would let one mail smuggle in a second.
     */
    void readData(SmtpPolicy.Sink sink) throws IOException {
        long deadline = System.nanoTime() + MAX_TRANSFER.toNanos();
        if (buffer.length < DATA_BUFFER_BYTES) {
            buffer = Arrays.copyOf(buffer, DATA_BUFFER_BYTES);
        }
        boolean atLineStart = true;
        boolean afterCr = false;
        while (System.nanoTime() < deadline) {
            if (start == end) {
                fill();
            }
            if (atLineStart && buffer[start] == '.') {
                if (skipEnd()) {
                    shrink();
                    return;
                }
                start++;
                atLineStart = false;
            }
            int stop = start;
            for (; stop < end && !(atLineStart && buffer[stop] == '.'); stop++) {
                atLineStart = afterCr && buffer[stop] == '\n';
                afterCr = buffer[stop] == '\r';
            }
            sink.write(buffer, start, stop - start);
            start = stop;
        }
        throw new IOException("the mail took longer than " + MAX_TRANSFER.toMinutes() + " minutes");
    }

    /** Most connections are idle. */
    private void shrink() {
        if (end - start <= MAX_LINE_BYTES) {
            buffer = Arrays.copyOfRange(buffer, start, start + MAX_LINE_BYTES);
            end -= start;
            start = 0;
        }
    }

    private boolean skipEnd() throws IOException {
        for (int i = 0; i < END.length; i++) {
            if (start + i == end) {
                fill();
            }
            if (buffer[start + i] != END[i]) {
                return false;
            }
        }
        start += END.length;
        return true;
    }

    /** Reads at least one more byte, and keeps those that are unread. */
    private void fill() throws IOException {
        flush();
        System.arraycopy(buffer, start, buffer, 0, end - start);
        end -= start;
        start = 0;
        int count = peer.read(buffer, end, buffer.length - end);
        if (count < 0) {
            throw new EOFException();
        }
        end += count;
    }
}
