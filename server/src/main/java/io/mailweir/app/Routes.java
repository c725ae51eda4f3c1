package io.mailweir.app;

import io.mailweir.access.http.AddressRoutes;
import io.mailweir.access.http.ConversationRoutes;
import io.mailweir.access.http.DisabledRoutes;
import io.mailweir.access.http.EventRoutes;
import io.mailweir.access.http.IngestRoutes;
import io.mailweir.access.http.JobRoutes;
import io.mailweir.access.http.MessageRoutes;
import io.mailweir.access.http.PrivacyRoutes;
import io.mailweir.access.http.ProbeRoutes;
import io.mailweir.access.http.QueueRoutes;
import io.mailweir.access.http.RederivationRoutes;
import io.mailweir.access.http.ReplayRoutes;
import io.mailweir.access.http.ReturnPathRoutes;
import io.mailweir.access.http.Route;
import io.mailweir.access.http.SenderRoutes;
import io.mailweir.access.http.SourceRoutes;
import io.mailweir.access.http.StatisticsRoutes;
import io.mailweir.access.http.StatusRoutes;
import io.mailweir.access.http.TokenRoutes;
import io.mailweir.access.token.Sessions;
import io.mailweir.app.config.Config;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.derive.Deriver;
import io.mailweir.intake.amqp.QueueConsumer;
import io.mailweir.intake.source.MailSource;
import io.mailweir.intake.source.StuckMail;
import io.mailweir.notify.FormerSubscribers;
import io.mailweir.notify.Subscription;
import io.mailweir.process.bounce.AddressBook;
import io.mailweir.process.bounce.ProbeLinks;
import io.mailweir.process.pipeline.Callbacks;
import io.mailweir.process.pipeline.MailQueue;
import io.mailweir.process.pipeline.MessageReader;
import io.mailweir.process.privacy.Erasure;
import io.mailweir.process.privacy.Export;
import io.mailweir.process.rederive.Rederivations;
import io.mailweir.process.rederive.Segments;
import io.mailweir.process.retention.Retention;
import io.mailweir.process.search.Indexer;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The routes of the HTTP API, each over the parts that it reads and changes. */
record Routes(
        Pipeline pipeline, List<Subscription> subscriptions, List<MailSource> sources, List<QueueConsumer> consumers) {
    List<Route> all(Callbacks callbacks, Segments segments, Indexer indexer, Retention retention, Sessions sessions) {
        Config config = pipeline.config();
        Clock clock = pipeline.clock();
        Database database = pipeline.database();
        Commands commands = pipeline.commands();
        MessageReader messages = pipeline.messages();
        var addresses = new AddressBook(database, pipeline.bodies(), config.bounces(), clock);
        var queue = new MailQueue(database, pipeline.bodies(), callbacks, config.maxMessageBytes());
        var export = new Export(database, addresses, messages, pipeline.mails());
        var erasure = new Erasure(
                database, commands, pipeline.bodies(), pipeline.mails(), config.mailboxes(), StuckMail::erase);
        var former = new FormerSubscribers(database, subscriptions, clock);
        Function<Transaction, List<String>> warnings = tx -> Stream.of(
                        Stream.of(Deriver.warning(tx), indexer.warning(tx), retention.warning(tx))
                                        .flatMap(Optional::stream),
                                consumers.stream().flatMap(consumer -> consumer.warning().stream()),
                        sources.stream().flatMap(source -> source.warning(tx).stream()), former.warnings(tx).stream())
                .flatMap(some -> some)
                .toList();
        return Stream.of(
                        new IngestRoutes(pipeline.acceptance(), messages).routes(),
                        new MessageRoutes(messages, commands, indexer).routes(),
                        new ConversationRoutes(database).routes(),
                        new SenderRoutes(database, commands, config.bounces().reporters()).routes(),
                        new StatisticsRoutes(database, clock).routes(),
                        new AddressRoutes(database, addresses, pipeline.disabled(), commands).routes(),
                        new DisabledRoutes(pipeline.disabled()).routes(),
                        new ReturnPathRoutes(config.returnPath(), database, clock).routes(),
                        new ProbeRoutes(new ProbeLinks(database, commands, clock), database, config.relay()).routes(),
                        new PrivacyRoutes(export, erasure).routes(),
                        new StatusRoutes(
                                        database,
                                        pipeline.extensions().rules(),
                                        subscriptions,
                                        sources,
                                        warnings,
                                        pipeline.acceptance(),
                                        config.bounces(),
                                        clock)
                                .routes(),
                        new SourceRoutes(database, sources).routes(),
                        new QueueRoutes(database, queue, pipeline.priorities()).routes(),
                        new ReplayRoutes(messages, config.mailboxes(), subscriptions).routes(),
                        new RederivationRoutes(
                                        database,
                                        config.mailboxes(),
                                        new Rederivations(database, clock, segments::wake))
                                .routes(),
                        new EventRoutes(pipeline.events()).routes(),
                        new JobRoutes(database, former, clock).routes(),
                        new TokenRoutes(sessions, config.mailboxes()).routes())
                .flatMap(List::stream)
                .toList();
    }
}
