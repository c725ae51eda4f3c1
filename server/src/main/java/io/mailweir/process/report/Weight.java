package io.mailweir.process.report;

import io.mailweir.api.Blame;
import io.mailweir.api.Kind;
import io.mailweir.api.Recipient;
import java.util.Optional;

/**
 * How much a report counts against its address.
 *
 * @param scoring whether it is of a sort that raises the score
 * @param held whether it waits for an operator, since its evidence is not enough
 * @param mayDisable whether its evidence is enough to disable the address
 */
public record Weight(boolean scoring, boolean held, boolean mayDisable) {
    /** Decides whether a report counts. Empty for one that is not even recorded. */
    public static Optional<Weight> of(Report report, Trust trust) {
        if (isOwnRefusal(report.details())) {
            return Optional.empty();
        }
        // One complaint disables, so it needs a signature under any trust.
        Trust needed = report.kind() == Kind.COMPLAINT ? Trust.SIGNED : trust;
        boolean isFailure = report.kind() == Kind.BOUNCE && blamesAddress(report.details(), report.evidence());
        return Optional.of(new Weight(
                isFailure && !report.past() && !report.probe(),
                !report.evidence().scoresUnder(needed) && !report.past(),
                report.evidence().disablesUnder(needed)));
    }

    /**
     * Whether a failure is the address's fault. A notice has to say so. A refusal that the sender got is about the address that it was
     * given for, unless its words put the fault elsewhere.
     */
    public static boolean blamesAddress(Recipient details, Evidence evidence) {
        if (evidence != Evidence.SENDER) {
            return isOnRecipientsSide(details.blame());
        }
        // RFC 3463 sections 3.4 and 3.6: these are about the mail system and the protocol, and a broken relay gives
        // them for everyone.
        boolean isAboutServer = details.blame() == Blame.UNKNOWN
                && String.valueOf(details.status()).matches("[45]\\.(?:3\\.\\d+|5\\.[12])");
        return !isAboutServer && !details.blame().isOurs() && !isOwnRefusal(details);
    }

    public static boolean isOnRecipientsSide(Blame blame) {
        return blame == Blame.RECIPIENT || blame == Blame.NETWORK;
    }

    /** Our own refusal of a disabled address comes back as a bounce, and says nothing new about it. */
    private static boolean isOwnRefusal(Recipient details) {
        return details.diagnostic() != null && details.diagnostic().contains(Report.OWN_REFUSAL);
    }

    public boolean raisesScore() {
        return scoring && !held;
    }

    /** Once an operator has said that it is real. */
    public Weight released() {
        return new Weight(scoring, false, true);
    }
}
