package io.mailweir.app;

import io.mailweir.api.Handler;
import io.mailweir.app.config.Config;
import io.mailweir.core.Failure;
import io.mailweir.core.db.Database;
import io.mailweir.intake.source.TakenMail;
import io.mailweir.notify.Sender;
import io.mailweir.notify.SubscriberSettings;
import io.mailweir.notify.Subscription;
import io.mailweir.notify.Terms;
import io.mailweir.notify.handler.HandlerCaller;
import io.mailweir.process.view.EventReader;
import io.mailweir.process.view.MessageReader;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a subscription of each configured subscriber and of each handler. */
final class Subscribers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Subscribers.class);

    private final List<Sender> senders = new ArrayList<>();
    private final List<Subscription> subscriptions = new ArrayList<>();

    Subscribers(
            Config config,
            List<Handler> handlers,
            Database database,
            EventReader events,
            MessageReader messages,
            Clock clock) {
        List<Terms> handlerTerms = config.handlers().termsOf(handlers);
        Set<String> names = new HashSet<>();
        Stream.concat(config.subscribers().stream().map(SubscriberSettings::terms), handlerTerms.stream())
                .forEach(terms -> {
                    if (!names.add(terms.name())) {
                        throw new Failure("two subscribers or handlers are named " + terms.name() + "; rename one");
                    }
                });
        for (SubscriberSettings subscriber : config.subscribers()) {
            Sender sender = subscriber.sender(clock);
            senders.add(sender);
            subscriptions.add(new Subscription(subscriber.terms(), sender, TakenMail::note, database, events, clock));
        }
        for (int i = 0; i < handlers.size(); i++) {
            Terms terms = handlerTerms.get(i);
            subscriptions.add(new Subscription(
                    terms,
                    new HandlerCaller(handlers.get(i), terms, messages),
                    TakenMail::note,
                    database,
                    events,
                    clock));
        }
    }

    List<Subscription> start() {
        senders.forEach(sender -> Thread.startVirtualThread(() -> {
            try {
                sender.prepare();
            } catch (Failure e) {
                LOG.warn("{}", e.getMessage());
            }
        }));

        return subscriptions.stream().map(Subscription::start).toList();
    }

    @Override
    public void close() {
        subscriptions.forEach(Subscription::close);
        senders.forEach(Sender::close);
    }
}
