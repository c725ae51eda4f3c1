package io.mailweir.access.imap.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes responses. Text holds one character for each byte, and a session that is silent holds no buffer. */
public final class Output {
    /** Where the bytes go. */
    public interface Wire {
        void write(byte[] bytes) throws IOException;
    }

    private static final int BYTES_A_WRITE = 32 << 10;
    private static final DateTimeFormatter DATE_TIME = DateTimeFormatter.ofPattern(
                    "\"dd-MMM-yyyy HH:mm:ss Z\"", Locale.ENGLISH)
            .withZone(ZoneOffset.UTC);

    private final Wire wire;
    private StringBuilder pending = new StringBuilder();

    public Output(Wire wire) {
        this.wire = wire;
    }

    public Output text(String text) throws IOException {
        pending.append(text);
        return pending.length() < BYTES_A_WRITE ? this : flush();
    }

    public Output line(String text) throws IOException {
        return text(text + "\r\n");
    }

    /** Sends so many bytes of a stream as a literal. */
    public void literal(InputStream content, long size) throws IOException {
        line("{" + size + "}");
        for (long left = size; left > 0; ) {
            byte[] piece = content.readNBytes((int) Math.min(left, BYTES_A_WRITE));
            if (piece.length == 0) {
                throw new EOFException("the mail is shorter than it was measured");
            }
            text(new String(piece, ISO_8859_1));
            left -= piece.length;
        }
    }

    public Output flush() throws IOException {
        if (!pending.isEmpty()) {
            wire.write(pending.toString().getBytes(ISO_8859_1));
            pending = new StringBuilder();
        }
        return this;
    }

    /** NIL, a quoted string, or a literal for what cannot be quoted. */
    public static String string(@Nullable String text) {
        if (text == null) {
            return "NIL";
        }
        return text.chars().allMatch(c -> c >= ' ' && c < 0x7f)
                ? '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
                : "{" + text.length() + "}\r\n" + text;
    }

    public static String dateTime(Instant time) {
        return DATE_TIME.format(time);
    }
}
