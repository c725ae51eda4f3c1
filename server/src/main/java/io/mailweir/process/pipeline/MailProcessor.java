package io.mailweir.process.pipeline;

import io.mailweir.core.derive.Dependencies;
import io.mailweir.core.derive.Lane;
import io.mailweir.core.derive.Origin;
import io.mailweir.core.derive.Processor;
import io.mailweir.core.derive.Round;
import io.mailweir.core.derive.Source;
import io.mailweir.core.derive.Work;
import io.mailweir.core.mailstore.Priority;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.classify.Subject;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a mail that was accepted, or that a re-derivation has found outdated. */
public final class MailProcessor implements Processor {
    static final String LIVE_TYPE = "message";

    private final Origin origin;
    private final Evaluator evaluator;
    private final Consequences consequences;

    MailProcessor(Origin origin, Evaluator evaluator, Consequences consequences) {
        this.origin = origin;
        this.evaluator = evaluator;
        this.consequences = consequences;
    }

    static Work live(long messageId, long bytes, Priority priority) {
        return new Work(LIVE_TYPE, messageId, Lane.of(priority.level()), priority.rank(), bytes);
    }

    static Work past(long messageId, long bytes, Instant now) {
        return new Work(type(Origin.PAST), messageId, Lane.PAST, now, bytes);
    }

    /** The work of reading a stored mail again. */
    public static Work again(StoredMessage message, Instant now) {
        return new Work(type(Origin.REDERIVATION), message.id(), Lane.REDERIVATION, now, message.size());
    }

    private static String type(Origin origin) {
        return origin == Origin.LIVE ? LIVE_TYPE : origin.id() + "_message";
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
                Set<Source> changed = Dependencies.of(round).changed();
                Flags flags = FactTable.of(round).get(message.id()).flags();
                if (!flags.readsAs(mail.stored().flags())) {
                    changed = Stream.concat(changed.stream(), Stream.of(Subject.MAIL))
                            .collect(Collectors.toSet());
                }
                boolean isNewlyBanned =
                        mail.flags().banned() && !mail.stored().flags().banned();
                Flags next = isNewlyBanned ? flags.withBan(true) : flags;
                MailFacts facts = evaluator.update(round, message, next, mail.facts(), changed);
                round.causedBy(message.id(), () -> consequences.read(round, mail, next, facts, origin));
            }
        };
    }
}
