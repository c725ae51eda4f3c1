package io.mailweir.app;

import io.mailweir.app.config.Config;
import io.mailweir.core.db.Database;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.derive.Deriver;
import io.mailweir.core.derive.Inbox;
import io.mailweir.core.derive.Processor;
import io.mailweir.core.events.EventLog;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.core.threads.Pool;
import io.mailweir.intake.source.SourceOriginals;
import io.mailweir.intake.source.SourceSettings;
import io.mailweir.process.bounce.DisabledList;
import io.mailweir.process.bounce.Scoring;
import io.mailweir.process.classify.Extensions;
import io.mailweir.process.pipeline.Acceptance;
import io.mailweir.process.pipeline.Backlog;
import io.mailweir.process.pipeline.Callbacks;
import io.mailweir.process.pipeline.Correspondences;
import io.mailweir.process.pipeline.Evaluator;
import io.mailweir.process.pipeline.EventReader;
import io.mailweir.process.pipeline.MessageReader;
import io.mailweir.process.pipeline.Processors;
import io.mailweir.process.priority.Priorities;
import io.mailweir.process.privacy.Erasure;
import io.mailweir.process.retention.Retention;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What intake, notification and access share: the store, the way into it, and the ways to read it. */
record Pipeline(
        Config config,
        Clock clock,
        Database database,
        Bodies bodies,
        Inbox inbox,
        Priorities priorities,
        Acceptance acceptance,
        Extensions extensions,
        Evaluator evaluator,
        MessageReader messages,
        EventReader events,
        Correspondences mails,
        Commands commands,
        DisabledList disabled) {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

    static Pipeline open(Config config, Clock clock, Extensions extensions, Parts parts) {
        Database database = parts.own(Database.open(config.store()));
        parts.own(database.tender()).start();
        var bodies = new Bodies(database, clock);
        var inbox = new Inbox();
        var priorities = new Priorities(
                config.priority(), () -> config.rereading().priority().orElse(config.priority()));
        parts.own(priorities.watcher()).start();
        var backlog = new Backlog(database, config.maxBacklog());
        parts.own(backlog.watcher()).start();
        var evaluator = new Evaluator(database, bodies, extensions, config.mailboxes());
        var messages = parts.own(new MessageReader(database, bodies, extensions, evaluator));
        var commands = new Commands(database, clock, inbox);
        return new Pipeline(
                config,
                clock,
                database,
                bodies,
                inbox,
                priorities,
                new Acceptance(
                        database,
                        bodies,
                        inbox,
                        backlog,
                        config.mailboxes(),
                        priorities::current,
                        config.maxMessageBytes(),
                        clock),
                extensions,
                evaluator,
                messages,
                new EventReader(database, new EventLog(database), messages),
                new Correspondences(database, bodies, evaluator),
                commands,
                new DisabledList(database, commands, config.bounces(), clock));
    }

    /** Starts the deriver, and retention. */
    Retention process(Callbacks callbacks, Parts parts) {
        if (config.bounces().window().compareTo(config.bounces().resetAfter()) >= 0) {
            LOG.warn("no score can pass 1, since bounces.window is not shorter than bounces.reset_after");
        }
        List<Processor> processors = new ArrayList<>(
                Processors.of(extensions, config.mailboxes(), evaluator, new Scoring(config.bounces(), clock), bodies));
        processors.add(Erasure.processor());
        Pool computing =
                parts.own(new Pool("derive", Math.min(4, Runtime.getRuntime().availableProcessors())));
        parts.own(new Deriver(database, clock, inbox, events.log(), computing, processors))
                .start();
        parts.own(bodies.sweeper()).start();
        List<String> followers = config.sources().stream()
                .filter(source -> !source.readOnly())
                .map(SourceSettings::answersCursor)
                .toList();
        return parts.own(new Retention(
                        config.retention(),
                        database,
                        bodies,
                        callbacks,
                        followers,
                        new SourceOriginals(config.sources(), database, clock),
                        clock))
                .start();
    }
}
