package io.mailweir.app;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.mailweir.access.console.Console;
import io.mailweir.access.http.EventRoutes;
import io.mailweir.access.http.HttpApi;
import io.mailweir.access.http.JobRoutes;
import io.mailweir.access.http.OpenApi;
import io.mailweir.access.http.ProbeRoutes;
import io.mailweir.access.http.QueueRoutes;
import io.mailweir.access.http.RederivationRoutes;
import io.mailweir.access.http.Route;
import io.mailweir.access.http.SourceRoutes;
import io.mailweir.access.http.StatusRoutes;
import io.mailweir.access.http.TokenRoutes;
import io.mailweir.access.imap.Backend;
import io.mailweir.access.imap.ImapServer;
import io.mailweir.access.imap.Views;
import io.mailweir.access.socketmap.Socketmap;
import io.mailweir.access.token.Sessions;
import io.mailweir.access.token.Tokens;
import io.mailweir.api.Extension;
import io.mailweir.api.Handler;
import io.mailweir.app.config.Config;
import io.mailweir.core.Failure;
import io.mailweir.core.db.Database;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.derive.Deriver;
import io.mailweir.core.derive.Inbox;
import io.mailweir.core.derive.Processor;
import io.mailweir.core.events.EventLog;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.core.net.Binding;
import io.mailweir.core.net.Endpoint;
import io.mailweir.core.net.Listener;
import io.mailweir.core.threads.Pool;
import io.mailweir.intake.amqp.Edge;
import io.mailweir.intake.amqp.QueueConsumer;
import io.mailweir.intake.amqp.Queues;
import io.mailweir.intake.smtp.Destination;
import io.mailweir.intake.smtp.SmtpServer;
import io.mailweir.intake.source.MailSource;
import io.mailweir.intake.source.SourceSettings;
import io.mailweir.intake.source.Surroundings;
import io.mailweir.notify.Subscription;
import io.mailweir.notify.probe.Prober;
import io.mailweir.notify.probe.RelaySettings;
import io.mailweir.process.bounce.DisabledList;
import io.mailweir.process.bounce.Scoring;
import io.mailweir.process.classify.ExtensionJars;
import io.mailweir.process.classify.Extensions;
import io.mailweir.process.pipeline.Acceptance;
import io.mailweir.process.pipeline.Backlog;
import io.mailweir.process.pipeline.Callbacks;
import io.mailweir.process.pipeline.Correspondences;
import io.mailweir.process.pipeline.Evaluator;
import io.mailweir.process.pipeline.EventReader;
import io.mailweir.process.pipeline.MailQueue;
import io.mailweir.process.pipeline.MessageReader;
import io.mailweir.process.pipeline.Processors;
import io.mailweir.process.priority.Priorities;
import io.mailweir.process.privacy.Erasure;
import io.mailweir.process.rederive.Rederivations;
import io.mailweir.process.rederive.Segments;
import io.mailweir.process.retention.Retention;
import io.mailweir.process.search.Indexer;
import java.net.URI;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running Mailweir. Its parts are made here, in the order in which they need each other, and stopped in reverse. */
public final class Service implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);

    private final Config config;
    private final Clock clock;
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final List<Listener> listeners = new ArrayList<>();
    private final Map<String, Binding> bindings = new LinkedHashMap<>();

    private Service(Config config, Clock clock) {
        this.config = config;
        this.clock = clock;
    }

    /** Returns once every listener answers, or throws a {@link Failure} and leaves nothing running. */
    public static Service start(Config config, Clock clock) {
        return start(config, clock, List.of(), List.of());
    }

    /** Starts with more extensions and handlers than those in the jars. */
    public static Service start(
            Config config, Clock clock, List<? extends Extension<?>> added, List<? extends Handler> addedHandlers) {
        return new Service(config, clock).started(service -> service.wire(added, addedHandlers));
    }

    /** Starts only the listeners for mail, which hand it to RabbitMQ. */
    public static Service startEdge(Config config, Clock clock) {
        return new Service(config, clock).started(service -> {
            config.receivers().forEach(smtp -> service.bind(smtp.protocol().id(), smtp.listen()));
            service.receiveInto(service.own(
                    new Edge(requireNonNull(config.rabbitmq()), config.mailboxes(), config.maxMessageBytes(), clock)));
            service.listen();
        });
    }

    private Service started(Consumer<Service> wiring) {
        try {
            wiring.accept(this);
            return this;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Each listener and where it is, for a log. */
    public String listeners() {
        return bindings.keySet().stream()
                .map(section -> section + " on " + endpoint(section))
                .collect(joining(", "));
    }

    /** Where the listener of a section, such as {@code lmtp}, really listens. */
    public Endpoint endpoint(String section) {
        return binding(section).endpoint();
    }

    private void wire(List<? extends Extension<?>> added, List<? extends Handler> addedHandlers) {
        var jars = own(new ExtensionJars(config.dataDir().resolve("extensions")));
        var extensions = new Extensions(
                Stream.concat(jars.extensions().stream(), added.stream()).toList());
        Database database = own(Database.open(config.store()));
        own(database.tender()).start();
        config.endpoints().forEach(this::bind);
        var tokens = new Tokens(database, clock, config.adminToken().readOrCreate());

        var bodies = new Bodies(database, clock);
        var inbox = new Inbox();
        var priorities = new Priorities(
                config.priority(), () -> config.rereading().priority().orElse(config.priority()));
        own(priorities.watcher()).start();
        var backlog = new Backlog(database, config.maxBacklog());
        own(backlog.watcher()).start();
        var acceptance = new Acceptance(
                database,
                bodies,
                inbox,
                backlog,
                config.mailboxes(),
                priorities::current,
                config.maxMessageBytes(),
                clock);
        receiveInto(Destination.store(acceptance));

        var log = new EventLog(database);
        var evaluator = new Evaluator(database, bodies, extensions, config.mailboxes());
        var messages = own(new MessageReader(database, bodies, extensions, evaluator));
        var events = new EventReader(database, log, messages);
        List<Handler> handlers =
                Stream.concat(jars.handlers().stream(), addedHandlers.stream()).toList();
        List<Subscription> subscriptions = own(new Subscribers(config, handlers, database, events, messages, clock))
                .start();

        if (!handlers.isEmpty() || !extensions.versions().keySet().stream().allMatch(Extensions::isBuiltIn)) {
            LOG.info(
                    "facts, by version: {}; handlers: {}",
                    extensions.versions(),
                    handlers.stream().map(Handler::name).toList());
        }
        var callbacks = new Callbacks(
                subscriptions.stream().map(each -> each.terms().queue()).toList());

        if (config.bounces().window().compareTo(config.bounces().resetAfter()) >= 0) {
            LOG.warn("no score can pass 1, since bounces.window is not shorter than bounces.reset_after");
        }
        var scoring = new Scoring(config.bounces(), clock);
        List<Processor> processors =
                new ArrayList<>(Processors.of(extensions, config.mailboxes(), evaluator, scoring, bodies));
        processors.add(Erasure.processor());
        Pool computing = own(new Pool("derive", Math.min(4, Runtime.getRuntime().availableProcessors())));
        own(new Deriver(database, clock, inbox, log, computing, processors)).start();
        own(bodies.sweeper()).start();
        Segments segments = own(new Segments(database, clock, inbox, evaluator)).start();
        List<String> followers = config.sources().stream()
                .filter(source -> !source.readOnly())
                .map(SourceSettings::answersCursor)
                .toList();
        own(new Retention(config.retention(), database, bodies, callbacks, followers, clock))
                .start();
        var surroundings = new Surroundings(database, acceptance, callbacks, clock);
        List<MailSource> sources = config.sources().stream()
                .map(source -> own(new MailSource(surroundings, source)).start())
                .toList();

        var commands = new Commands(database, clock, inbox);
        var disabled = new DisabledList(database, commands, config.bounces(), clock);
        List<QueueConsumer> consumers = config.rabbitmq() == null
                ? List.of()
                : new Queues(acceptance, commands, disabled, clock).consumers(config.rabbitmq());
        consumers.forEach(consumer -> own(consumer).start());
        if (config.relay() != null) {
            own(new Prober(config.relay(), probeLink(config.relay()), config.bounces(), database, commands, clock))
                    .start();
        }
        if (config.socketmap() != null) {
            listeners.add(new Socketmap(disabled).listenOn(binding("socketmap")));
        }

        if (!config.imap().isEmpty()) {
            var views = new Views(database);
            own(views.watcher(log.grown())).start();
            var backend =
                    new Backend(database, tokens, acceptance, commands, messages, views, own(new Pool("imap", 2)));
            config.imap()
                    .forEach(imap ->
                            listeners.add(new ImapServer(imap, backend, clock).listenOn(binding(imap.section()))));
        }
        var mails = new Correspondences(database, bodies, evaluator);
        var indexer = new Indexer(database, mails, clock);
        own(indexer.loop()).start();

        var sessions = new Sessions(database, tokens, clock);
        var more = new Routes(config, clock, database, bodies, commands, acceptance, messages, mails, disabled);
        List<Route> routes = Routes.flat(
                more.forMail(indexer),
                more.forAddresses(),
                new StatusRoutes(
                                database,
                                extensions.rules(),
                                subscriptions,
                                sources,
                                consumers,
                                acceptance,
                                config.bounces(),
                                clock)
                        .routes(),
                new SourceRoutes(database, sources).routes(),
                new QueueRoutes(
                                database,
                                new MailQueue(database, bodies, callbacks, config.maxMessageBytes()),
                                priorities,
                                messages,
                                subscriptions)
                        .routes(),
                new RederivationRoutes(database, config.mailboxes(), new Rederivations(database, clock, segments::wake))
                        .routes(),
                new EventRoutes(events).routes(),
                new JobRoutes(database, clock).routes(),
                new TokenRoutes(sessions, config.mailboxes()).routes());
        Console console = own(new Console(localUrl(), sessions, clock));
        listen();
        own(new HttpApi(binding("http"), tokens, OpenApi.describing(routes), console::mount))
                .start();
    }

    /** Where a client on this machine finds the HTTP listener. */
    public URI localUrl() {
        return URI.create("http://" + ((Endpoint.Tcp) endpoint("http")).local());
    }

    private String probeLink(RelaySettings relay) {
        if (relay.link() != null) {
            return relay.link();
        }
        String link = localUrl() + ProbeRoutes.PAGE;
        LOG.warn("probes link to {}, which their readers may not reach; set relay.link", link);
        return link;
    }

    private void bind(String section, Endpoint endpoint) {
        bindings.put(section, own(Binding.open(endpoint, section + ".listen")));
    }

    private Binding binding(String section) {
        return requireNonNull(bindings.get(section), section);
    }

    private void receiveInto(Destination destination) {
        config.receivers()
                .forEach(smtp -> listeners.add(new SmtpServer(smtp, destination, clock)
                        .listenOn(binding(smtp.protocol().id()))));
    }

    private void listen() {
        listeners.forEach(listener -> own(listener).start());
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    /** Stops taking mail, finishes what is in flight, and closes the store. */
    @Override
    public synchronized void close() {
        listeners.forEach(listener -> parts.push(listener::beginShutdown));
        listeners.clear();
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LOG.warn("a part did not stop in good order: {}", Failure.describe(e));
            }
        }
    }
}
