package io.mailweir.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a mail was found to be. The fields are those of {@link Mail}.
 *
 * @param rule what has decided the kind
 */
public record Verdict(
        Kind kind,
        @Nullable String rule,
        @Nullable String originalMessageId,
        @Nullable String originalSender,
        List<Recipient> recipients,
        @Nullable Recipient unnamedRecipient,
        List<String> problems) {
    /** The verdict on a mail that could not be read. */
    public static final Verdict EMPTY = new Verdict(Kind.MESSAGE, null, null, null, List.of(), null, List.of());
}
