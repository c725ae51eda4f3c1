package io.mailweir.process.returnpath;

import io.mailweir.process.Address;
import java.time.Duration;

/**
 * The {@code [return_path]} table.
 *
 * @param address what return paths are made from, by adding a tag
 * @param replyAddress what reply addresses are made from
 */
public record ReturnPathSettings(Address address, Address replyAddress, Duration lifetime) {
    public static final Duration DEFAULT_LIFETIME = Duration.ofDays(90);

    /** RFC 5321 section 4.5.3.1.1 allows a local part 64 octets. */
    private static final int MAX_LOCAL_CHARS = 64 - "+".length() - Tag.MAX_CHARS;

    /** Reads an address that can take a tag, or throws an IllegalArgumentException. */
    public static Address base(String text) {
        Address address = Address.of(text);
        if (!address.text().matches("[\\w.+-]{1," + MAX_LOCAL_CHARS + "}@[a-z0-9.-]{1,180}")) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not an address such as bounces@app.example, with up to " + MAX_LOCAL_CHARS
                            + " letters, digits, dots and hyphens before the @");
        }
        return address;
    }
}
