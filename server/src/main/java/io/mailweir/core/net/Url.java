package io.mailweir.core.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A URL from the configuration, with its credentials taken out so that they cannot reach a log.
 *
 * @param uri the URL without user and password
 */
public record Url(URI uri, @Nullable String user, @Nullable String password) {
    /** Reads a URL of one of the schemes. The IllegalArgumentException for any other text does not quote it. */
    public static Url parse(String text, String... schemes) {
        String expected = "expected a URL that begins with " + String.join(":// or ", schemes) + "://";
        try {
            var uri = new URI(text);
            String authority = uri.getRawAuthority();
            if (authority == null || Stream.of(schemes).noneMatch(scheme -> scheme.equalsIgnoreCase(uri.getScheme()))) {
                throw new IllegalArgumentException(expected);
            }
            int at = authority.lastIndexOf('@');
            if (at < 0) {
                return new Url(uri, null, null);
            }
            String[] credentials = authority.substring(0, at).split(":", 2);
            var bare = new URI(uri.getScheme() + "://" + text.substring(text.indexOf(authority) + at + 1));
            return new Url(bare, decode(credentials[0]), credentials.length == 2 ? decode(credentials[1]) : null);
        } catch (URISyntaxException _) {
            throw new IllegalArgumentException(expected + ", with special characters percent-encoded");
        }
    }

    private static String decode(String encoded) {
        return URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8);
    }

    /** Only the server: a path or query may be a secret too. */
    @Override
    public String toString() {
        return uri.getScheme() + "://" + uri.getRawAuthority();
    }
}
