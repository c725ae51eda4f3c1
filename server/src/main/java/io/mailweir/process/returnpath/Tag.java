package io.mailweir.process.returnpath;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.mailweir.core.Secrets;
import io.mailweir.process.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.BigIntegers;
import org.bouncycastle.util.Pack;
import org.bouncycastle.util.encoders.Base32Encoder;

/**
 * The signed part of an address, Message-ID or link, such as {@code rp-} and 32 characters. Those are a serial number
 * and its signature in base32, which survives a change of letter case.
 */
public final class Tag {
    /** What a tag is for. It is signed too, so that one who sees a Message-ID cannot make the others from it. */
    public enum Use {
        RETURN_PATH("rp"),
        /** The return path of a mail that a complaint does not stop. A mail server tells it by its prefix. */
        ESSENTIAL("vital"),
        PROBE("probe"),
        REPLY("re"),
        MESSAGE_ID("mw"),
        LINK("link");

        private final String prefix;

        Use(String prefix) {
            this.prefix = prefix;
        }
    }

    /** Signs with one key, for one thread. Setting it up takes longer than a signature does, so one serves many tags. */
    static final class Signer {
        private final HmacUtils hmac;

        Signer(byte[] key) {
            this.hmac = new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key);
        }

        Tag sign(Use use, byte[] serial) {
            byte[] signature = hmac.hmac(Arrays.concatenate(use.prefix.getBytes(US_ASCII), serial));
            return new Tag(use, serial, Arrays.copyOf(signature, SIGNATURE_BYTES));
        }
    }

    private static final int BASE32_CHARS = 32;

    static final int MAX_CHARS = "probe-".length() + BASE32_CHARS;

    private static final int EXPIRY_BYTES = 5;
    private static final int SERIAL_BYTES = 11;
    private static final int SIGNATURE_BYTES = 9;

    /** The alphabet is base32hex (RFC 4648, section 7), whose letters are also the digits of a number in radix 32. */
    private static final Base32Encoder BASE32 =
            new Base32Encoder("0123456789abcdefghijklmnopqrstuv".getBytes(US_ASCII), (byte) '=');

    private static final Pattern FORM =
            Pattern.compile("(?:^|\\+)([a-z]{2,5})-([0-9a-v]{32})(?:@|$)", Pattern.CASE_INSENSITIVE);

    private final Use use;
    private final byte[] serial;
    private final byte[] signature;

    private Tag(Use use, byte[] serial, byte[] signature) {
        this.use = use;
        this.serial = serial;
        this.signature = signature;
    }

    /** It begins with its expiry, so that the table is in the order in which its rows are added and removed. */
    static byte[] newSerial(Instant expiry) {
        return Arrays.concatenate(startOfSerials(expiry), Secrets.random(SERIAL_BYTES - EXPIRY_BYTES));
    }

    static byte[] startOfSerials(Instant expiry) {
        return Arrays.copyOfRange(Pack.longToBigEndian(expiry.getEpochSecond()), Long.BYTES - EXPIRY_BYTES, Long.BYTES);
    }

    /** Finds what has the form of a tag in an address, a Message-ID or a link's token. */
    static Optional<Tag> in(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.find()) {
            return Optional.empty();
        }
        byte[] bytes =
                BigIntegers.asUnsignedByteArray(SERIAL_BYTES + SIGNATURE_BYTES, new BigInteger(form.group(2), 32));
        return Stream.of(Use.values())
                .filter(use -> use.prefix.equalsIgnoreCase(form.group(1)))
                .findFirst()
                .map(use -> new Tag(
                        use,
                        Arrays.copyOf(bytes, SERIAL_BYTES),
                        Arrays.copyOfRange(bytes, SERIAL_BYTES, bytes.length)));
    }

    Use use() {
        return use;
    }

    byte[] serial() {
        return serial;
    }

    /** The tag holds through all of its last second. */
    Instant expiry() {
        return Instant.ofEpochSecond(new BigInteger(1, serial, 0, EXPIRY_BYTES).longValue() + 1);
    }

    boolean isSignedBy(byte[] key) {
        return MessageDigest.isEqual(signature, new Signer(key).sign(use, serial).signature);
    }

    String on(Address base) {
        return base.localPart() + "+" + this + "@" + base.domain();
    }

    @Override
    public String toString() {
        byte[] bytes = Arrays.concatenate(serial, signature);
        byte[] digits = new byte[BASE32_CHARS];
        try {
            BASE32.encode(bytes, 0, bytes.length, digits, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return use.prefix + "-" + new String(digits, US_ASCII);
    }
}
