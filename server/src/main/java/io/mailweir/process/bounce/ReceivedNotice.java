package io.mailweir.process.bounce;

import io.mailweir.api.Heading;
import io.mailweir.api.Mail;
import io.mailweir.api.Reason;
import io.mailweir.api.Verdict;
import io.mailweir.core.mailstore.StoredMessage;
import java.util.function.Supplier;

/** A stored mail that may report on one of ours. Its bytes are read only when the supplier is asked. */
public record ReceivedNotice(StoredMessage message, Heading heading, Verdict verdict, Supplier<Mail> mail) {
    /** Whether a mail says something about an address. An automatic reply never does, wherever it was sent to. */
    public static boolean reports(Verdict verdict) {
        return switch (verdict.kind()) {
            case BOUNCE, DELAY -> true;
            // RFC 6591: that report is from the recipient's server, and no person has objected.
            case COMPLAINT ->
                verdict.recipients().stream().noneMatch(each -> each.reason() == Reason.AUTHENTICATION_FAILED);
            case DELIVERED, AUTO_REPLY, MESSAGE -> false;
        };
    }
}
