package io.mailweir.parser.notice;

import io.mailweir.api.Kind;
import io.mailweir.api.Recipient;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a mail was found to be, and whom it is about.
 *
 * @param problems the limits that kept it from being read whole
 */
public record Notice(
        Kind kind,
        @Nullable String originalMessageId,
        @Nullable String originalSender,
        List<Recipient> recipients,
        @Nullable Recipient unnamedRecipient,
        List<String> problems) {
    public static final Notice NONE = new Notice(Kind.MESSAGE, null, null, List.of(), null, List.of());
}
