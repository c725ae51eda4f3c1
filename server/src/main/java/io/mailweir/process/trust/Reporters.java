package io.mailweir.process.trust;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Mail;
import io.mailweir.core.Texts;
import io.mailweir.core.mailstore.Delivery;
import io.mailweir.process.Address;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The senders whose reports are believed without a tag, once our own mail server has verified their DKIM signature.
 *
 * @param senders patterns for the address in From
 * @param verifier the name with which that server begins its Authentication-Results (RFC 8601 section 2.5)
 */
public record Reporters(List<Address> senders, String verifier) {
    public static final Reporters NONE = new Reporters(List.of(), "");

    private static final int MAX_FIELD_CHARS = 4_096;

    /** A sender can put any words into a comment or a quoted value. */
    private static final Pattern NOT_THE_VERIFIERS =
            Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|\\((?:[^()\\\\]++|\\\\.)*+\\)");

    private static final Pattern PASS =
            Pattern.compile("\\s*+dkim\\s*+=\\s*+pass\\s(?:.*?\\s)??header\\.(?:d=|i=[^\\s@]*+@)([a-z0-9.-]++).*+");

    public boolean includes(Address sender) {
        return senders.stream().anyMatch(pattern -> Texts.matchesGlob(pattern.text(), sender.text()));
    }

    /** The fields come topmost first. Those below the verifier's own were written by whoever sent the mail. */
    public boolean vouchFor(@Nullable String from, Delivery delivery, Supplier<Mail> mail) {
        Address author = Address.of(requireNonNullElse(from, ""));
        return delivery.trace().protocol().hasPassedOurServer()
                && includes(author)
                // Raw, since the verifier copies the sender's own text into its field, encoded words included.
                && mail.get().rawHeaders("authentication-results").stream()
                        .map(Reporters::results)
                        .takeWhile(results ->
                                results.getFirst().strip().split("\\s", 2)[0].equalsIgnoreCase(verifier))
                        .flatMap(List::stream)
                        .map(PASS::matcher)
                        .anyMatch(pass -> pass.matches() && ("." + author.domain()).endsWith("." + pass.group(1)));
    }

    private static List<String> results(String field) {
        String bare = NOT_THE_VERIFIERS
                .matcher(requireNonNull(Texts.cut(field, MAX_FIELD_CHARS)))
                .replaceAll(" ");
        return List.of(bare.toLowerCase(Locale.ROOT).split("[(\"]", 2)[0].split(";", -1));
    }
}
