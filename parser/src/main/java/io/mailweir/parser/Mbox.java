package io.mailweir.parser;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.commons.io.output.DeferredFileOutputStream;

/**
 * Splits a stream at its {@code From } lines (RFC 4155). One that does not begin with such a line is a single mail.
 * The line must hold a time, since not every program escapes a sentence that begins with "From".
 */
final class Mbox {
    private static final int BYTES_IN_MEMORY = 256 << 10;
    private static final Pattern SEPARATOR =
            Pattern.compile("From \\S*+ .{0,80}?\\d:\\d\\d.{0,40}?\\d{4}.{0,80}+\\s*+");
    private static final byte[] FROM = "From ".getBytes(US_ASCII);
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private final InputStream in;
    private final byte[] buffer = new byte[16 << 10];
    private int start;
    private int end;

    /** The current line, or a piece of a long one, is the buffer from start to here. */
    private int lineEnd;

    private boolean atLineStart = true;
    private final boolean isMbox;

    Mbox(InputStream in) throws IOException {
        this.in = in;
        advance();
        int first = holds(BYTE_ORDER_MARK, start) ? start + BYTE_ORDER_MARK.length : start;
        isMbox = holds(FROM, first) && !new String(buffer, first, lineEnd - first, ISO_8859_1).matches("(?s)From +:.*");
    }

    boolean hasNext() {
        return start < lineEnd;
    }

    /** Reads the next mail. A large one waits in a temporary file, which goes when it has been read. */
    MailFiles.Content next() throws IOException {
        var mail = DeferredFileOutputStream.builder()
                .setThreshold(BYTES_IN_MEMORY)
                .setPrefix("mailweir")
                .get();
        try (var out = new BufferedOutputStream(mail)) {
            if (isMbox) {
                copyUpToSeparator(out);
            } else {
                out.write(buffer, start, end - start);
                in.transferTo(out);
                start = lineEnd;
            }
        }
        if (mail.isInMemory()) {
            return mail::toInputStream;
        }
        return () -> Files.newInputStream(mail.getPath(), StandardOpenOption.DELETE_ON_CLOSE);
    }

    private void copyUpToSeparator(OutputStream out) throws IOException {
        // The empty line before a separator belongs to the mbox, so each is held back until the next line is known.
        byte[] emptyLine = {};
        for (advance(); hasNext() && !isSeparator(); advance()) {
            out.write(emptyLine);
            boolean empty = atLineStart && (buffer[start] == '\r' || buffer[start] == '\n');
            emptyLine = Arrays.copyOfRange(buffer, start, empty ? lineEnd : start);
            int from = empty ? lineEnd : isEscapedFrom() ? start + 1 : start;
            out.write(buffer, from, lineEnd - from);
        }
    }

    private boolean isSeparator() {
        return atLineStart
                && holds(FROM, start)
                && SEPARATOR
                        .matcher(new String(buffer, start, lineEnd - start, ISO_8859_1))
                        .matches();
    }

    private boolean isEscapedFrom() {
        int at = start;
        while (at < lineEnd && buffer[at] == '>') {
            at++;
        }
        return atLineStart && at > start && holds(FROM, at);
    }

    private boolean holds(byte[] bytes, int at) {
        return at + bytes.length <= lineEnd && Arrays.equals(buffer, at, at + bytes.length, bytes, 0, bytes.length);
    }

    /** Moves to the next line, which LF, CRLF or CR may end. */
    private void advance() throws IOException {
        atLineStart = lineEnd == 0 || buffer[lineEnd - 1] == '\n' || buffer[lineEnd - 1] == '\r';
        start = lineEnd;
        if (end - start < buffer.length / 2) {
            System.arraycopy(buffer, start, buffer, 0, end - start);
            end = end - start + in.readNBytes(buffer, end - start, buffer.length - (end - start));
            start = 0;
        }
        // Half the buffer is ahead of us unless the stream ends sooner, so a CR's next byte is always in sight.
        int limit = Math.min(end, start + buffer.length / 4);
        lineEnd = start;
        while (lineEnd < limit && buffer[lineEnd] != '\n' && buffer[lineEnd] != '\r') {
            lineEnd++;
        }
        if (lineEnd < limit) {
            lineEnd += buffer[lineEnd] == '\r' && lineEnd + 1 < end && buffer[lineEnd + 1] == '\n' ? 2 : 1;
        }
    }
}
