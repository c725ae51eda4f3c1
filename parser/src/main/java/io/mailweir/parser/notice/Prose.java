package io.mailweir.parser.notice;

import io.mailweir.api.Kind;
import io.mailweir.api.Reason;
import io.mailweir.api.Recipient;
import io.mailweir.parser.wording.Sign;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads a mail that has no report fields. Anyone can write the words of a bounce, so they count only together with
 * signs that a mail system wrote them.
 */
final class Prose {
    /** A notice comes to the point. A person greets, explains, and pastes one in later. */
    private static final int OPENING_WORDS = 12;

    private final Context context;
    private final Author author;

    private Prose(Context context) {
        this.context = context;
        this.author = context.author();
    }

    static Optional<Finding> read(Context context) {
        return new Prose(context).read();
    }

    private Optional<Finding> read() {
        if (!author.isMailSystem() && isAbsenceNote()) {
            return Optional.of(new Finding(Kind.AUTO_REPLY, List.of()));
        }
        if (isReceipt()) {
            return Optional.of(new Finding(Kind.DELIVERED, List.of()));
        }
        List<Recipient> recipients = recipients();
        if (isFailureNotice(recipients)) {
            return Optional.of(new Finding(context.saysDelayed() ? Kind.DELAY : Kind.BOUNCE, recipients));
        }
        boolean answers = isAbsenceNote()
                || author.declaresAutoReply()
                || (author.isAutomatic()
                        && author.isAnswer()
                        && (author.hasNullSender() || context.textShows(Sign.AUTOMATIC)));
        return answers ? Optional.of(new Finding(Kind.AUTO_REPLY, List.of())) : Optional.empty();
    }

    private boolean isAbsenceNote() {
        if (author.isAutomatic()) {
            boolean answers = author.declaresAutoReply() || author.hasNullSender() || author.isAnswer();
            return author.subjectShows(Sign.AUTOMATIC)
                    || author.subjectShows(Sign.AWAY)
                    || (answers && !author.subjectShows(Sign.FAILED) && context.textShows(Sign.AWAY));
        }
        // A person who answers such a note keeps its subject, behind "Re:".
        return !author.isQuoting()
                && (author.subjectShows(Sign.AUTOMATIC)
                        || (author.subjectShows(Sign.AWAY) && context.textShows(Sign.AWAY)));
    }

    private boolean isReceipt() {
        boolean announced = author.isMailSystem() || author.subjectOpensWith(Sign.DELIVERED);
        return announced
                && !author.subjectShows(Sign.FAILED)
                && context.textShows(Sign.DELIVERED)
                && !context.textShows(Sign.FAILED)
                && !context.saysDelayed();
    }

    private List<Recipient> recipients() {
        Mentions mentions = context.mentions();
        return mentions.recipients().stream()
                .map(named -> context.diagnoser()
                        .prose(mentions.about(named.address()))
                        .about(named.address(), named.finalAddress()))
                .toList();
    }

    /** The less the header looks like a mail system's, the more of a notice's other marks are asked for. */
    private boolean isFailureNotice(List<Recipient> recipients) {
        boolean subject = author.subjectShows(Sign.FAILED) || author.subjectShows(Sign.DELAYED);
        boolean words =
                context.textShows(Sign.FAILED) || context.textShows(Sign.DELAYED) || context.textShows(Sign.FINAL);
        boolean cause = recipients.stream()
                .anyMatch(each -> each.smtpCode() != null || each.status() != null || each.reason() != Reason.UNKNOWN);
        boolean returnsMail = !context.layout().returned().fields().isEmpty();
        long marks = Stream.of(subject, words, cause, returnsMail)
                .filter(mark -> mark)
                .count();
        if (author.isMailSystem() || author.isReport()) {
            return subject || words || cause || (returnsMail && !recipients.isEmpty());
        }
        if (author.hasNullSender()) {
            return marks >= 2 && (subject || words);
        }
        if (author.isQuoting()) {
            return author.hasRole()
                    && opensAsNotice()
                    && cause
                    && !context.header().has("in-reply-to");
        }
        if (author.hasRole() || author.isAutomatic()) {
            return marks >= 3 || (subject && words && !recipients.isEmpty());
        }
        return marks == 4 && opensAsNotice();
    }

    private boolean opensAsNotice() {
        return !context.header().has("user-agent")
                && context.signs().stream()
                        .anyMatch(match -> match.meaning() == Sign.FAILED && match.wordsBefore() <= OPENING_WORDS);
    }
}
