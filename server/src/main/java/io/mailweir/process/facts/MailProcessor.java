package io.mailweir.process.facts;

import io.mailweir.core.derive.Dependencies;
import io.mailweir.core.derive.Lane;
import io.mailweir.core.derive.Origin;
import io.mailweir.core.derive.Processor;
import io.mailweir.core.derive.Round;
import io.mailweir.core.derive.Source;
import io.mailweir.core.derive.Work;
import io.mailweir.core.mailstore.Priority;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.classify.ExtensionInput;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a mail that was accepted, or that a re-derivation has found outdated. */
public final class MailProcessor implements Processor {
    public static final String LIVE_TYPE = "message";

    private final Origin origin;
    private final Evaluator evaluator;
    private final Projector projector;

    MailProcessor(Origin origin, Evaluator evaluator, Projector projector) {
        this.origin = origin;
        this.evaluator = evaluator;
        this.projector = projector;
    }

    public static Work live(long messageId, long bytes, Priority priority) {
        return new Work(LIVE_TYPE, messageId, Lane.of(priority.level()), priority.rank(), bytes);
    }

    public static Work past(long messageId, long bytes, Instant now) {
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
    public boolean readsAhead() {
        return true;
    }

    @Override
    public Consumer<Round> prepare(List<Work> slice) {
        List<Evaluator.Evaluated> mails =
                evaluator.fromScratch(slice.stream().map(Work::ref).toList());
        return round -> {
            Projector.Batch batch = projector.begin(round, origin);
            mails.forEach(mail -> take(round, batch, mail));
            batch.project();
        };
    }

    private void take(Round round, Projector.Batch batch, Evaluator.Evaluated mail) {
        MessageStates.of(round).remember(mail.stored(), mail.deliveries());
        MessageState before =
                MessageStates.of(round).get(mail.stored().message().id());
        boolean isNewlyBanned = mail.flags().banned() && !mail.stored().flags().banned();
        Flags flags = isNewlyBanned ? before.flags().withBan(true) : before.flags();

        // The extensions have run on the store as it was, and this very round may have changed what they read.
        Set<Source> changed = Dependencies.of(round).changed();
        if (!before.flags().readsAs(mail.stored().flags())) {
            changed = Stream.concat(changed.stream(), Stream.of(ExtensionInput.MAIL))
                    .collect(Collectors.toSet());
        }
        MailFacts facts = evaluator.update(round, before.message(), flags, mail.facts(), changed);

        MessageState after = before;
        if (origin == Origin.LIVE && !before.announced()) {
            after = before.then(flags, facts).asAnnounced();
        } else if (!facts.bundle().equals(before.bundle())) {
            after = before.then(flags, facts);
        }
        batch.add(Change.Cause.READ, before, after, mail.notice());
    }
}
