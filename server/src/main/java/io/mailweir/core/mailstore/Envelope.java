package io.mailweir.core.mailstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mailweir.core.BadInput;
import java.util.List;
import java.util.stream.Stream;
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

    /** An address as a program may write it, with or without brackets. Throws {@link BadInput}. */
    public static String address(String written) {
        String address = written.strip().replaceFirst("^<(.*)>$", "$1");
        if (!allows(address)) {
            throw new BadInput("an address must have at most " + MAX_ADDRESS_BYTES + " bytes and no control character");
        }
        return address;
    }

    /** The addresses that commas separate. One with quotes may hold a comma, and so stands alone. */
    public static Stream<String> split(String list) {
        return list.contains("\"") ? Stream.of(list) : Stream.of(list.split(","));
    }
}
