package io.mailweir.parser;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a stream at its {@link Separator}s. One that does not begin with a separator is a single mail, which may be
 * framed as Apple Mail's {@code .emlx}. A byte order mark and blank lines at the top are no part of any mail.
 */
final class Mbox {
    private static final int BYTES_IN_MEMORY = 256 << 10;
    private static final int BYTES_AHEAD = 8 << 10;
    private static final int MAX_PIECE_BYTES = 4 << 10;
    private static final Pattern EMLX_LENGTH = Pattern.compile("\\d{1,10}+ *+\\r?\\n");
    private static final Pattern UW_IMAP_SUBJECT = Pattern.compile("Subject: DON'T DELETE .* FOLDER INTERNAL DATA");
    private static final byte[] FROM = "From ".getBytes(US_ASCII);
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private final InputStream in;
    private final byte[] buffer = new byte[3 * BYTES_AHEAD];
    private int start;
    private int end;

    /** The current line, or a piece of a long one, is the buffer from start to here. */
    private int lineEnd;

    private boolean atLineStart = true;
    private final String firstLine;
    private final boolean isMbox;
    private final boolean isEmlx;

    Mbox(InputStream in) throws IOException {
        this.in = in;
        advance();
        Wrapping.refuse(line());
        if (holds(BYTE_ORDER_MARK, start)) {
            start += BYTE_ORDER_MARK.length;
        }
        skipBlankLines();
        firstLine = line();
        isMbox = Separator.opensMbox(firstLine);
        isEmlx = EMLX_LENGTH.matcher(firstLine).matches() && Separator.beginsMail(following());
        if (isMbox && isUwImapRecord()) {
            copyUpToSeparator(OutputStream.nullOutputStream());
        }
    }

    boolean isMbox() {
        return isMbox;
    }

    /** To be asked before the first mail is read. */
    boolean looksLikeMail() {
        return isMbox || isEmlx || Separator.beginsMail(firstLine + following());
    }

    /** The time in the next mail's separator. */
    @Nullable
    Instant nextTime() {
        return isMbox ? Separator.time(line()) : null;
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
            } else if (isEmlx) {
                copyEmlx(out);
            } else {
                out.write(buffer, start, end - start);
                in.transferTo(out);
                start = lineEnd;
            }
        } catch (IOException e) {
            if (mail.getPath() != null) {
                Files.deleteIfExists(mail.getPath());
            }
            throw e;
        }
        if (mail.isInMemory()) {
            return mail::toInputStream;
        }
        return () -> Files.newInputStream(mail.getPath(), StandardOpenOption.DELETE_ON_CLOSE);
    }

    private void copyUpToSeparator(OutputStream out) throws IOException {
        // The empty line before a separator belongs to the mbox, so each is held back until the next line is known.
        byte[] emptyLine = {};
        advance();
        for (skipBlankLines(); hasNext() && !isSeparator(); advance()) {
            out.write(emptyLine);
            boolean empty = atLineStart && (buffer[start] == '\r' || buffer[start] == '\n');
            emptyLine = Arrays.copyOfRange(buffer, start, empty ? lineEnd : start);
            int from = empty ? lineEnd : isEscapedFrom() ? start + 1 : start;
            out.write(buffer, from, lineEnd - from);
        }
    }

    /** The first line counts the mail's bytes, and a property list follows them. */
    private void copyEmlx(OutputStream out) throws IOException {
        long length = Long.parseLong(firstLine.strip());
        var rest = new SequenceInputStream(new ByteArrayInputStream(buffer, lineEnd, end - lineEnd), in);
        start = lineEnd;
        if (IOUtils.copyLarge(rest, out, 0, length) < length
                || !new String(rest.readNBytes(BYTES_AHEAD), ISO_8859_1).matches("(?s)\\s*+(<\\?xml.*)?")) {
            throw new IOException("its mail is not as long as its first line says; export it from Apple Mail again");
        }
    }

    private boolean isSeparator() {
        return atLineStart && holds(FROM, start) && Separator.divides(line(), following(), firstLine);
    }

    /** UW-IMAP and Alpine keep a folder's counters in a first entry that they never show. */
    private boolean isUwImapRecord() {
        List<String> header =
                following().lines().takeWhile(line -> !line.isEmpty()).toList();
        return header.stream().anyMatch(UW_IMAP_SUBJECT.asMatchPredicate())
                && header.stream().anyMatch(line -> line.startsWith("X-IMAP:"));
    }

    private void skipBlankLines() throws IOException {
        while (hasNext() && line().isBlank()) {
            advance();
        }
    }

    private String line() {
        return new String(buffer, start, lineEnd - start, ISO_8859_1);
    }

    private String following() {
        return new String(buffer, lineEnd, Math.min(BYTES_AHEAD, end - lineEnd), ISO_8859_1);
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
        if (end - start < BYTES_AHEAD + MAX_PIECE_BYTES) {
            System.arraycopy(buffer, start, buffer, 0, end - start);
            end = end - start + in.readNBytes(buffer, end - start, buffer.length - (end - start));
            start = 0;
        }
        // More than a piece is ahead of us unless the stream ends sooner, so a CR's next byte is always in sight.
        int limit = Math.min(end, start + MAX_PIECE_BYTES);
        lineEnd = start;
        while (lineEnd < limit && buffer[lineEnd] != '\n' && buffer[lineEnd] != '\r') {
            lineEnd++;
        }
        if (lineEnd < limit) {
            lineEnd += buffer[lineEnd] == '\r' && lineEnd + 1 < end && buffer[lineEnd + 1] == '\n' ? 2 : 1;
        }
    }
}
