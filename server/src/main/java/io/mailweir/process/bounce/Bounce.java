package io.mailweir.process.bounce;

import io.mailweir.api.Blame;
import io.mailweir.api.Kind;
import io.mailweir.api.Recipient;
import io.mailweir.core.derive.Commands;
import io.mailweir.process.Address;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One failure, delay or complaint for one address. It comes from a mail, or from a refusal while sending.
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
        Proof proof,
        Recipient details) {
    /** Only a failure on the recipient's side says something about the address. */
    public static boolean scores(Blame blame) {
        return blame == Blame.RECIPIENT || blame == Blame.NETWORK;
    }

    static Bounce reported(Commands.Stored<SmtpFailure> report) {
        SmtpFailure failure = report.payload();
        Recipient details = failure.read();
        boolean scoring = failure.isAboutAddress();
        return new Bounce(
                Address.of(failure.address()),
                "report " + report.id(),
                report.receivedAt(),
                null,
                report.id(),
                scoring || failure.code() >= 500 ? Kind.BOUNCE : Kind.DELAY,
                scoring && !failure.probe(),
                false,
                new Proof(Evidence.SENDER, false, true, failure.probe(), null),
                details);
    }

    Bounce with(boolean told, Proof next) {
        return new Bounce(address, source, receivedAt, messageId, commandId, kind, scoring, told, next, details);
    }

    boolean raisesScore() {
        return scoring && !proof.held();
    }

    /** Whether a score is the same with either. */
    boolean scoresAs(Bounce other) {
        return raisesScore() == other.raisesScore() && receivedAt.equals(other.receivedAt);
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
                proof,
                details.finalAddress(),
                details.status(),
                details.smtpCode(),
                details.reason(),
                details.diagnostic(),
                details.rule());
    }

    /** What is believed says more about an address than what is held, and a failure more than a warning. */
    boolean supersedes(@Nullable Bounce other) {
        return other == null
                || Comparator.comparing((Bounce bounce) -> !bounce.proof.held())
                                .thenComparing(bounce -> bounce.kind != Kind.DELAY)
                                .thenComparing(Bounce::receivedAt)
                                .thenComparing(Bounce::source)
                                .compare(this, other)
                        > 0;
    }
}
