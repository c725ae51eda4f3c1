package io.mailweir.access.imap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mailweir.access.imap.syntax.Input;
import java.security.MessageDigest;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The hashes that an appended mail may have had before a client fetched it. A client such as mbsync moves a mail by appending a
 * copy, which has CRLF line ends and a field of its own.
 */
final class Likeness implements Input.Sink {
    private static final Pattern CLIENTS_FIELD = Pattern.compile("X-TUID: \\S+\r\n");
    private static final int MAX_FIELD_CHARS = 64;

    private final MessageDigest withCrlf = DigestUtils.getSha256Digest();
    private final MessageDigest withLf = DigestUtils.getSha256Digest();
    private final StringBuilder line = new StringBuilder();
    private boolean inHeader = true;
    private boolean isWholeLine = true;

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int at = offset;
        for (; inHeader && at < offset + length; at++) {
            line.append((char) (bytes[at] & 0xff));
            if (bytes[at] == '\n' || line.length() == MAX_FIELD_CHARS) {
                endPiece();
                isWholeLine = bytes[at] == '\n';
            }
        }
        digest(new String(bytes, at, offset + length - at, ISO_8859_1));
    }

    private void endPiece() {
        inHeader = !(isWholeLine && line.toString().equals("\r\n"));
        if (!isWholeLine || !CLIENTS_FIELD.matcher(line).matches()) {
            digest(line.toString());
        }
        line.setLength(0);
    }

    private void digest(String text) {
        withCrlf.update(text.getBytes(ISO_8859_1));
        withLf.update(text.replace("\r", "").getBytes(ISO_8859_1));
    }

    List<byte[]> hashes() {
        endPiece();
        return List.of(withCrlf.digest(), withLf.digest());
    }
}
