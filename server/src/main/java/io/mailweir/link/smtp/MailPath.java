package io.mailweir.link.smtp;

import io.mailweir.core.mailstore.Envelope;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The argument of MAIL or RCPT (RFC 5321 section 4.1.2).
 *
 * @param address empty for the null path
 * @param parameters values by their names in upper case
 */
record MailPath(String address, Map<String, String> parameters) {
    /** Reads {@code FROM:<address> NAME=VALUE}. Like other servers it forgives a space or missing brackets. */
    static Optional<MailPath> parse(String keyword, String argument) {
        if (!argument.regionMatches(true, 0, keyword, 0, keyword.length())) {
            return Optional.empty();
        }
        String rest = argument.substring(keyword.length()).strip();
        boolean bracketed = rest.startsWith("<");
        int end = bracketed ? indexOutsideQuotes(rest, '>') : indexOutsideQuotes(rest + " ", ' ');
        if (end <= 0) {
            return Optional.empty();
        }
        String address = rest.substring(bracketed ? 1 : 0, end).strip();
        if (address.startsWith("@")) {
            address = address.substring(address.indexOf(':') + 1); // a source route, which appendix C says to ignore
        }
        Map<String, String> parameters = new HashMap<>();
        for (String parameter : rest.substring(bracketed ? end + 1 : end).split(" ", -1)) {
            String[] pair = parameter.split("=", 2);
            if (!parameter.isEmpty()) {
                parameters.put(pair[0].toUpperCase(Locale.ROOT), pair.length == 2 ? pair[1] : "");
            }
        }
        return Envelope.allows(address) ? Optional.of(new MailPath(address, parameters)) : Optional.empty();
    }

    private static int indexOutsideQuotes(String text, char wanted) {
        boolean quoted = false;
        boolean escaped = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == wanted && !quoted) {
                return i;
            }
            quoted ^= c == '"' && !escaped;
            escaped = quoted && c == '\\' && !escaped;
        }
        return -1;
    }
}
