package io.mailweir.process.pipeline;

import io.mailweir.core.derive.Dependencies;
import io.mailweir.core.derive.Lane;
import io.mailweir.core.derive.Origin;
import io.mailweir.core.derive.Processor;
import io.mailweir.core.derive.Round;
import io.mailweir.core.derive.Work;
import io.mailweir.core.mailstore.StoredMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Reads a mail that was accepted, or that a re-derivation has found outdated. */
public final class MailProcessor implements Processor {
    /** How long smaller mail may overtake a mail of the largest size. After that its turn comes, so it cannot starve. */
    private static final Duration HANDICAP = Duration.ofMinutes(4);

    private final Origin origin;
    private final Evaluator evaluator;
    private final Consequences consequences;

    MailProcessor(Origin origin, Evaluator evaluator, Consequences consequences) {
        this.origin = origin;
        this.evaluator = evaluator;
        this.consequences = consequences;
    }

    /** @param share the mail's size as a part of the largest that is allowed */
    static Work work(Origin origin, long messageId, Instant now, long bytes, double share) {
        Lane lane = switch (origin) {
            case LIVE -> Lane.LIVE;
            case PAST -> Lane.PAST;
            case REDERIVATION -> Lane.REDERIVATION;
        };
        // In whole seconds, so that mail of ordinary size keeps its order.
        return new Work(type(origin), messageId, lane, now.plusSeconds((long) (HANDICAP.toSeconds() * share)), bytes);
    }

    /** The work of reading a stored mail again. */
    public static Work again(StoredMessage message, Instant now) {
        return work(Origin.REDERIVATION, message.id(), now, message.size(), 0);
    }

    private static String type(Origin origin) {
        return origin == Origin.LIVE ? "message" : origin.id() + "_message";
    }

    @Override
    public String type() {
        return type(origin);
    }

    @Override
    public Consumer<Round> prepare(List<Work> slice) {
        List<Long> ids = slice.stream().map(Work::ref).toList();
        List<Evaluator.Evaluated> mails = evaluator.fromScratch(ids).stream()
                .sorted(Comparator.comparingInt(
                        mail -> ids.indexOf(mail.stored().message().id())))
                .toList();
        return round -> {
            for (Evaluator.Evaluated mail : mails) {
                StoredMessage message = mail.stored().message();
                FactTable.of(round).remember(mail.stored());
                // What it read from the store may have changed since, in this very round.
                MailFacts facts = evaluator.update(
                        round, message, mail.facts(), Dependencies.of(round).changed());
                consequences.read(round, message.id(), facts, mail.deliveries(), origin);
            }
        };
    }
}
