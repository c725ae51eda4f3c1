package io.mailweir.link.amqp;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.function.IOSupplier;

/** The body of a message, which may lie in a file and can be read more than once. */
public record Payload(long size, IOSupplier<InputStream> opener) {
    public static Payload of(byte[] bytes) {
        return new Payload(bytes.length, () -> new ByteArrayInputStream(bytes));
    }

    public InputStream open() throws IOException {
        return opener.get();
    }
}
