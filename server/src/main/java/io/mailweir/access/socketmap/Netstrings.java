package io.mailweir.access.socketmap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mailweir.core.BadInput;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The framing: a length, a colon, the text and a comma. */
final class Netstrings {
    static final int MAX_BYTES = 9_999;

    private Netstrings() {}

    /** Null at the end of the input. Throws {@link BadInput} for what is no netstring. */
    static @Nullable String read(InputStream in) throws IOException {
        int length = 0;
        int digits = 0;
        int next = in.read();
        for (; next >= '0' && next <= '9' && digits < 4; next = in.read(), digits++) {
            length = 10 * length + next - '0';
        }
        if (next < 0) {
            return null;
        }
        if (next == ':' && digits > 0) {
            byte[] text = in.readNBytes(length);
            if (in.read() == ',') {
                return new String(text, UTF_8);
            }
        }
        throw new BadInput("expected a netstring of at most " + MAX_BYTES + " bytes");
    }

    static byte[] of(String text) {
        return (text.getBytes(UTF_8).length + ":" + text + ",").getBytes(UTF_8);
    }
}
