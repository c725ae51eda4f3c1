package io.mailweir.app;

import static java.util.Objects.requireNonNull;

import io.mailweir.access.console.Console;
import io.mailweir.access.http.HttpApi;
import io.mailweir.access.http.OpenApi;
import io.mailweir.access.http.ProbeRoutes;
import io.mailweir.access.http.Route;
import io.mailweir.access.imap.Backend;
import io.mailweir.access.imap.ImapServer;
import io.mailweir.access.imap.Views;
import io.mailweir.access.socketmap.Socketmap;
import io.mailweir.access.token.Sessions;
import io.mailweir.access.token.Tokens;
import io.mailweir.api.Extension;
import io.mailweir.api.Handler;
import io.mailweir.app.config.Config;
import io.mailweir.core.db.Database;
import io.mailweir.core.net.Endpoint;
import io.mailweir.core.threads.Pool;
import io.mailweir.intake.amqp.Edge;
import io.mailweir.intake.amqp.QueueConsumer;
import io.mailweir.intake.amqp.Queues;
import io.mailweir.intake.smtp.Destination;
import io.mailweir.intake.smtp.SmtpServer;
import io.mailweir.intake.source.MailSource;
import io.mailweir.intake.source.Surroundings;
import io.mailweir.notify.Subscription;
import io.mailweir.notify.probe.Prober;
import io.mailweir.notify.probe.RelaySettings;
import io.mailweir.process.classify.ExtensionJars;
import io.mailweir.process.classify.Extensions;
import io.mailweir.process.pipeline.Callbacks;
import io.mailweir.process.rederive.Segments;
import io.mailweir.process.retention.Retention;
import io.mailweir.process.search.Indexer;
import java.net.URI;
import java.time.Clock;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running Mailweir. Its parts are made here, in the order in which they need each other. */
public final class Service implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);

    private final Config config;
    private final Clock clock;
    private final Parts parts = new Parts();
    private final Listeners listeners = new Listeners(parts);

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
            config.receivers()
                    .forEach(smtp -> service.listeners.bind(smtp.protocol().id(), smtp.listen()));
            service.receiveInto(service.parts.own(
                    new Edge(requireNonNull(config.rabbitmq()), config.mailboxes(), config.maxMessageBytes(), clock)));
            service.listeners.start();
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
        return listeners.toString();
    }

    /** Where the listener of a section, such as {@code lmtp}, really listens. */
    public Endpoint endpoint(String section) {
        return listeners.binding(section).endpoint();
    }

    /** Where a client on this machine finds the HTTP listener. */
    public URI localUrl() {
        return URI.create("http://" + ((Endpoint.Tcp) endpoint("http")).local());
    }

    private void wire(List<? extends Extension<?>> added, List<? extends Handler> addedHandlers) {
        var jars = parts.own(new ExtensionJars(config.dataDir().resolve("extensions")));
        var extensions = new Extensions(
                Stream.concat(jars.extensions().stream(), added.stream()).toList());
        List<Handler> handlers =
                Stream.concat(jars.handlers().stream(), addedHandlers.stream()).toList();
        if (!handlers.isEmpty() || !extensions.versions().keySet().stream().allMatch(Extensions::isBuiltIn)) {
            LOG.info(
                    "facts, by version: {}; handlers: {}",
                    extensions.versions(),
                    handlers.stream().map(Handler::name).toList());
        }
        Pipeline pipeline = Pipeline.open(config, clock, extensions, parts);
        Database database = pipeline.database();
        config.endpoints().forEach(listeners::bind);
        var tokens = new Tokens(database, clock, config.adminToken().readOrCreate());
        receiveInto(Destination.store(pipeline.acceptance()));
        serveReaders(pipeline, tokens);

        List<Subscription> subscriptions = parts.own(
                        new Subscribers(config, handlers, database, pipeline.events(), pipeline.messages(), clock))
                .start();
        var callbacks = new Callbacks(
                subscriptions.stream().map(each -> each.terms().queue()).toList());
        Retention retention = pipeline.process(callbacks, parts);
        Segments segments = parts.own(new Segments(database, clock, pipeline.inbox(), pipeline.evaluator()))
                .start();
        var indexer = new Indexer(database, pipeline.mails(), clock);
        parts.own(indexer.loop()).start();
        if (config.relay() != null) {
            parts.own(new Prober(
                            config.relay(),
                            probeLink(config.relay()),
                            config.bounces(),
                            database,
                            pipeline.commands(),
                            clock))
                    .start();
        }

        var sessions = new Sessions(database, tokens, clock);
        List<Route> routes = new Routes(pipeline, subscriptions, fetch(pipeline, callbacks), consume(pipeline))
                .all(callbacks, segments, indexer, retention, sessions);
        Console console = parts.own(new Console(localUrl(), sessions, clock));
        listeners.start();
        parts.own(new HttpApi(listeners.binding("http"), tokens, OpenApi.describing(routes), console::mount))
                .start();
    }

    private void receiveInto(Destination destination) {
        config.receivers()
                .forEach(smtp ->
                        listeners.add(smtp.protocol().id(), new SmtpServer(smtp, destination, clock)::listenOn));
    }

    private List<MailSource> fetch(Pipeline pipeline, Callbacks callbacks) {
        var surroundings = new Surroundings(pipeline.database(), pipeline.acceptance(), callbacks, clock);
        return config.sources().stream()
                .map(source -> parts.own(new MailSource(surroundings, source)).start())
                .toList();
    }

    private List<QueueConsumer> consume(Pipeline pipeline) {
        List<QueueConsumer> consumers = config.rabbitmq() == null
                ? List.of()
                : new Queues(pipeline.acceptance(), pipeline.commands(), pipeline.disabled(), clock)
                        .consumers(config.rabbitmq());
        consumers.forEach(consumer -> parts.own(consumer).start());
        return consumers;
    }

    private void serveReaders(Pipeline pipeline, Tokens tokens) {
        if (config.socketmap() != null) {
            listeners.add("socketmap", new Socketmap(pipeline.disabled())::listenOn);
        }
        if (!config.imap().isEmpty()) {
            var views = new Views(pipeline.database());
            parts.own(views.watcher(pipeline.events().log().grown())).start();
            var backend = new Backend(
                    pipeline.database(),
                    tokens,
                    pipeline.acceptance(),
                    pipeline.commands(),
                    pipeline.messages(),
                    views,
                    parts.own(new Pool("imap", 2)));
            config.imap()
                    .forEach(imap -> listeners.add(imap.section(), new ImapServer(imap, backend, clock)::listenOn));
        }
    }

    private String probeLink(RelaySettings relay) {
        if (relay.link() != null) {
            return relay.link();
        }
        String link = localUrl() + ProbeRoutes.PAGE;
        LOG.warn("probes link to {}, which their readers may not reach; set relay.link", link);
        return link;
    }

    /** Stops taking mail, finishes what is in flight, and closes the store. */
    @Override
    public synchronized void close() {
        listeners.stopFirst();
        parts.close();
    }
}
