package io.mailweir.process.returnpath;

import io.mailweir.process.Address;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Classic VERP, which nothing signs: {@code list-bounces+ann=people.example@lists.example}. */
public final class Verp {
    /** The first plus separates, so the recipient may hold another. A forwarder's SRS address only looks alike. */
    private static final Pattern FORM = Pattern.compile("(?!srs[01][=+-])[^+]++\\+(.+)=([^=.]++\\.[^=]++)");

    private Verp() {}

    public static Optional<Address> recipientIn(String returnPath) {
        Matcher form = FORM.matcher(Address.of(returnPath).localPart().replaceFirst("^\"(.*)\"$", "$1"));
        return form.matches()
                ? Optional.of(Address.of(form.group(1) + "@" + form.group(2))).filter(Address::isValid)
                : Optional.empty();
    }

    /** Whether such a recipient is an address, or is that address behind a prefix, as {@code 42-ann@} is {@code ann@}. */
    public static boolean endsIn(Address recipient, Address address) {
        int prefix = recipient.text().length() - address.text().length();
        return recipient.text().endsWith(address.text())
                && (prefix == 0 || !Character.isLetterOrDigit(recipient.text().charAt(prefix - 1)));
    }
}
