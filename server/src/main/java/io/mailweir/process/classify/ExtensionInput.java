package io.mailweir.process.classify;

import io.mailweir.api.Mail;
import io.mailweir.core.Texts;
import io.mailweir.core.derive.Bundle;
import io.mailweir.core.derive.Round;
import io.mailweir.core.derive.Source;
import io.mailweir.process.Address;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A mail as extensions get to see it. Each supplier is asked only if an extension needs it.
 *
 * @param bans those that keep all but its header from being read, so that lifting one runs the extensions again
 * @param envelope the recipients that it was delivered for
 * @param bundleOf the facts of the first mail in the mailbox with a Message-ID
 */
public record ExtensionInput(
        Round round,
        String mailbox,
        Supplier<Mail> mail,
        Supplier<List<Source>> bans,
        Supplier<Set<Address>> envelope,
        Predicate<Address> isMailboxAddress,
        Function<String, Bundle> bundleOf) {
    /** The mail itself. It changes only when a ban is lifted or its kind is corrected. */
    public static final Source MAIL = Source.common("mail");

    /** The configured addresses of the mailboxes. */
    public static final Source MAILBOXES = Source.common("mailboxes");

    /** One fact of whichever mail comes first with a Message-ID. A long id is cut, which at worst causes a needless run. */
    public static Source factOf(String mailbox, String messageId, String fact) {
        return new Source("message", mailbox + "/" + Texts.cut(messageId, 250) + "/" + fact);
    }
}
