package io.mailweir.core.mailstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who handed us a mail for whom.
 *
 * @param sender empty for the null sender, and null when there was no envelope
 */
public record Envelope(@Nullable String sender, List<String> recipients, Trace trace) {
    /** RFC 5321 allows a path 256 bytes, but real VERP addresses are longer. */
    public static final int MAX_ADDRESS_BYTES = 512;

    /** Whether the text may stand as a sender or a recipient. */
    public static boolean allows(String address) {
        return address.getBytes(UTF_8).length <= MAX_ADDRESS_BYTES
                && address.chars().noneMatch(Character::isISOControl);
    }
}
