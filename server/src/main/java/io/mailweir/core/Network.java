package io.mailweir.core;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The IP addresses that begin with the same bits, written as in {@code 10.0.3.0/24} (RFC 4632 section 3.1). */
public record Network(InetAddress base, int prefixBits) {
    private static final Pattern FORM =
            Pattern.compile("(\\d++(?:\\.\\d++){3}|[\\p{XDigit}.]*+:[\\p{XDigit}:.]++)(?:/(\\d{1,3}))?");

    /** Also takes a single address. It asks no resolver, and throws an IllegalArgumentException for any other text. */
    public static Network parse(String text) {
        Matcher form = FORM.matcher(text);
        InetAddress base = form.matches() ? addressOrNull(form.group(1)) : null;
        if (base != null) {
            int allBits = Byte.SIZE * base.getAddress().length;
            int prefixBits = form.group(2) == null ? allBits : Integer.parseInt(form.group(2));
            if (prefixBits <= allBits) {
                return new Network(base, prefixBits);
            }
        }
        throw new IllegalArgumentException("\"" + text + "\" is not an IP address or a network such as 10.0.3.0/24");
    }

    /** Null for a text that is no IP address. */
    public static @Nullable InetAddress addressOrNull(String literal) {
        try {
            return InetAddress.ofLiteral(literal);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    public boolean contains(InetAddress address) {
        return address.getAddress().length == base.getAddress().length
                && prefixOf(address).equals(prefixOf(base));
    }

    private BigInteger prefixOf(InetAddress address) {
        byte[] bytes = address.getAddress();
        return new BigInteger(1, bytes).shiftRight(Byte.SIZE * bytes.length - prefixBits);
    }
}
