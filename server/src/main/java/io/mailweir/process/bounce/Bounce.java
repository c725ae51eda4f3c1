package io.mailweir.process.bounce;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Blame;
import io.mailweir.api.Kind;
import io.mailweir.api.Recipient;
import io.mailweir.api.Verdict;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.mailstore.Messages;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.parser.MailReader;
import io.mailweir.process.Address;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One failure or delay for one address. It comes from a mail or from a refusal that the application reported.
 *
 * @param source the mail's hash, or the report's id, which makes it unique for its address
 * @param scoring whether it is of a sort that raises the score
 * @param announced whether subscribers were told of it
 */
public record Bounce(
        Address address,
        String source,
        Instant receivedAt,
        @Nullable Long messageId,
        @Nullable Long commandId,
        Kind kind,
        boolean scoring,
        boolean announced,
        Recipient details) {

    /** Only a failure on the recipient's side says something about the address. */
    public static boolean scores(Blame blame) {
        return blame == Blame.RECIPIENT || blame == Blame.NETWORK;
    }

    /** The bounces that a mail reports, one for each address. Those of the past are shown and do not score. */
    public static List<Bounce> inMail(StoredMessage message, Messages.Receipt receipt, Verdict verdict) {
        Map<Address, Bounce> bounces = new LinkedHashMap<>();
        Kind kind = verdict.kind();
        for (Recipient recipient : verdict.recipients()) {
            Address address = Address.of(requireNonNullElse(recipient.address(), ""));
            if ((kind == Kind.BOUNCE || kind == Kind.DELAY) && address.isValid()) {
                boolean scoring = kind == Kind.BOUNCE && scores(recipient.blame()) && !receipt.past();
                bounces.putIfAbsent(
                        address,
                        new Bounce(
                                address,
                                message.hash(),
                                receipt.at(),
                                message.id(),
                                null,
                                kind,
                                scoring,
                                false,
                                recipient));
            }
        }
        return List.copyOf(bounces.values());
    }

    /** The application vouches for a refusal, so it scores unless its words put the fault with us. */
    static Bounce reported(Commands.Stored<SmtpFailure> report) {
        SmtpFailure failure = report.payload();
        Recipient details = MailReader.readRefusal(failure.address(), failure.code(), failure.text());
        boolean scoring = (failure.code() == 450 || failure.code() >= 500)
                && !details.blame().isOurs();
        Kind kind = scoring || failure.code() >= 500 ? Kind.BOUNCE : Kind.DELAY;
        return new Bounce(
                Address.of(failure.address()),
                "report " + report.id(),
                report.receivedAt(),
                null,
                report.id(),
                kind,
                scoring,
                false,
                details);
    }

    Bounce withAnnounced(boolean told) {
        return new Bounce(address, source, receivedAt, messageId, commandId, kind, scoring, told, details);
    }

    /** Whether both say the same. The store keeps neither the address as it was spelled, nor a second mailbox's copy. */
    boolean agreesWith(Bounce other) {
        return substance().equals(other.substance());
    }

    private List<@Nullable Object> substance() {
        return Arrays.asList(
                receivedAt,
                kind,
                scoring,
                details.finalAddress(),
                details.status(),
                details.smtpCode(),
                details.reason(),
                details.diagnostic(),
                details.rule());
    }

    /** A real failure says more about an address than a warning does, however much newer that is. */
    boolean supersedes(@Nullable Bounce other) {
        return other == null
                || Comparator.comparing((Bounce bounce) -> bounce.kind == Kind.BOUNCE)
                                .thenComparing(Bounce::receivedAt)
                                .thenComparing(Bounce::source)
                                .compare(this, other)
                        > 0;
    }
}
