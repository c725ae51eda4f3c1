package io.mailweir.process.participant;

import io.mailweir.process.Address;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Finds whole addresses in a text, so that {@code neil@} is not seen in {@code o'neil@}, and any spelling of a domain is. */
public final class AddressesInText {
    /** RFC 5322 section 3.2.3 and RFC 6532. */
    private static final String LOCAL = "[\\p{L}\\p{N}\\p{M}!#$%&'*+/=?^_`{|}~.-]";

    private static final Pattern WHOLE = Pattern.compile("(?<!" + LOCAL + ")(?:" + LOCAL
            + "++|\"[^\"]{1,64}+\")@[\\p{L}\\p{N}\\p{M}_-]++(?:\\.[\\p{L}\\p{N}\\p{M}_-]++)*+");

    /** An address may hold these, but in prose and URLs they stand before one, as in {@code ?to=ann@}. */
    private static final String LEAD_INS = "=/?&|*`{";

    private AddressesInText() {}

    /** For a header field. */
    public static Stream<Address> in(String text) {
        return WHOLE.matcher(text)
                .results()
                .map(found -> Address.of(text.substring(start(text, found), found.end())))
                .filter(Address::isValid);
    }

    public static String replace(String text, Address address, String placeholder) {
        return WHOLE.matcher(text).replaceAll(found -> {
            int start = start(text, found);
            boolean standsAlone = found.group().length() == text.length() || text.startsWith("<", start - 1);
            if (!standsAlone && !is(address, text, start, found)) {
                start = found.start() + 1 + StringUtils.lastIndexOfAny(found.group(), LEAD_INS.split(""));
            }
            return Matcher.quoteReplacement(
                    is(address, text, start, found)
                            ? text.substring(found.start(), start) + placeholder
                            : found.group());
        });
    }

    private static boolean is(Address address, String text, int start, MatchResult found) {
        return Address.of(text.substring(start, found.end())).equals(address);
    }

    /** Behind an ellipsis, or the apostrophe that a second one closes. */
    private static int start(String text, MatchResult found) {
        int start = found.start();
        while (text.charAt(start) == '.') {
            start++;
        }
        return text.charAt(start) == '\'' && text.startsWith("'", found.end()) ? start + 1 : start;
    }
}
