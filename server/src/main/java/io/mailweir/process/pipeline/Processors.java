package io.mailweir.process.pipeline;

import io.mailweir.core.derive.Commands;
import io.mailweir.core.derive.Inputs;
import io.mailweir.core.derive.Origin;
import io.mailweir.core.derive.Processor;
import io.mailweir.core.derive.Round;
import io.mailweir.core.derive.Source;
import io.mailweir.core.derive.Walks;
import io.mailweir.core.derive.Work;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.process.bounce.Scoring;
import io.mailweir.process.classify.Extensions;
import io.mailweir.process.classify.Senders;
import io.mailweir.process.classify.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Everything that the deriver does to messages. */
public final class Processors {
    private static final Source EXTENSIONS = Source.common("extensions");

    private Processors() {}

    public static List<Processor> of(
            Extensions extensions, Mailboxes mailboxes, Evaluator evaluator, Scoring scoring, Bodies bodies) {
        var consequences = new Consequences(extensions, scoring, bodies);
        List<Processor> all = new ArrayList<>(scoring.processors());
        for (Origin origin : Origin.values()) {
            all.add(new MailProcessor(origin, evaluator, consequences));
        }
        var stored = new StoredMail(evaluator, consequences);
        all.add(new Walks(stored));
        all.add(Commands.processor(
                KindCorrection.COMMAND, (round, command) -> stored.correct(round, command.payload())));
        all.add(new SettingsCheck(extensions, mailboxes));
        all.add(Senders.processor());
        all.add(Commands.processor(
                Flags.Change.COMMAND,
                (round, command) -> command.payload()
                        .messages()
                        .forEach(id -> round.causedBy(id, () -> consequences.flagged(round, id, command.payload())))));
        all.add(Commands.processor(
                Deletion.COMMAND,
                (round, command) -> round.afterwards(last -> consequences.deleted(last, command.payload()))));
        return all;
    }

    /** Facts rest on the deriver's own extensions and settings too, which may differ from the last deriver's. */
    private record SettingsCheck(Extensions extensions, Mailboxes mailboxes) implements Processor {
        @Override
        public String type() {
            return "settings";
        }

        @Override
        public boolean opensEachLead() {
            return true;
        }

        @Override
        public Consumer<Round> prepare(List<Work> slice) {
            return round -> {
                Inputs.of(round).set(EXTENSIONS, extensions.versions(), Origin.REDERIVATION);
                Inputs.of(round).set(Subject.MAILBOXES, mailboxes.addresses(), Origin.REDERIVATION);
            };
        }
    }
}
