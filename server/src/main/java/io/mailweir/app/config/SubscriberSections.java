package io.mailweir.app.config;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.Url;
import io.mailweir.core.jobs.JobWorker;
import io.mailweir.link.amqp.Broker;
import io.mailweir.notify.HttpTarget;
import io.mailweir.notify.SubscriberSettings;
import io.mailweir.notify.Terms;
import io.mailweir.notify.amqp.AmqpSender;
import io.mailweir.notify.handler.HandlerSettings;
import io.mailweir.notify.webhook.WebhookSecrets;
import io.mailweir.notify.webhook.WebhookSender;
import io.mailweir.notify.xmlrpc.XmlRpcSender;
import io.mailweir.process.Mailboxes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The keys of {@code [[subscriber]]} and {@code [[handler]]}. */
final class SubscriberSections {
    private static final String XMLRPC = "xmlrpc+";

    private SubscriberSections() {}

    static List<SubscriberSettings> subscribers(Section top, Mailboxes mailboxes, Function<Url, Broker> brokerAt) {
        List<SubscriberSettings> subscribers = new ArrayList<>();
        top.namedSections(
                        "subscriber",
                        "name",
                        "url",
                        "secret",
                        "method",
                        "events",
                        "mailboxes",
                        "timeout",
                        "parallel",
                        "retries",
                        "max_pending")
                .forEach((name, section) -> subscribers.add(subscriber(section, mailboxes, brokerAt)));
        return subscribers;
    }

    private static SubscriberSettings subscriber(Section section, Mailboxes mailboxes, Function<Url, Broker> brokerAt) {
        String text = section.required("url", url -> url).toLowerCase(Locale.ROOT);
        Url url = section.required("url", written -> {
            Url.parse(written, "http", "https", "amqp", "amqps", XMLRPC + "http", XMLRPC + "https");
            return Values.requireHost(Url.parse(
                    written.substring(text.startsWith(XMLRPC) ? XMLRPC.length() : 0),
                    "http",
                    "https",
                    "amqp",
                    "amqps"));
        });
        Terms terms = terms(section, mailboxes, List.of("*"), Duration.ofSeconds(20), text.startsWith(XMLRPC) ? 1 : 8);
        if (text.startsWith("amqp")) {
            return new SubscriberSettings(terms, _ -> new AmqpSender(brokerAt.apply(url), terms.timeout()));
        }
        if (text.startsWith(XMLRPC)) {
            String method = section.get("method", name -> name).orElse("address_changed");
            Terms narrowed = terms.within(XmlRpcSender.EVENTS);
            if (narrowed.events().isEmpty()) {
                throw section.wrong("events", "XML-RPC tells only of " + String.join(" and ", XmlRpcSender.EVENTS));
            }
            return new SubscriberSettings(
                    narrowed, clock -> new XmlRpcSender(new HttpTarget(url, terms.timeout(), clock), method));
        }
        WebhookSecrets secrets = secrets(section);
        return new SubscriberSettings(
                terms, clock -> new WebhookSender(new HttpTarget(url, terms.timeout(), clock), secrets, clock));
    }

    static HandlerSettings handlers(Section top, Mailboxes mailboxes) {
        return new HandlerSettings(top
                .namedSections(
                        "handler", "name", "events", "mailboxes", "timeout", "parallel", "retries", "max_pending")
                .values()
                .stream()
                .map(section -> terms(
                        section,
                        mailboxes,
                        List.of(),
                        HandlerSettings.DEFAULT_TIMEOUT,
                        HandlerSettings.DEFAULT_PARALLEL))
                .toList());
    }

    private static Terms terms(
            Section section, Mailboxes mailboxes, List<String> events, Duration timeout, int parallel) {
        return new Terms(
                section.required("name", Values::name),
                section.list("events", Terms::eventPattern).orElse(events),
                section.filter("mailboxes", mailboxes::requireName),
                section.get("timeout", Values::positiveDuration).orElse(timeout),
                new JobWorker.Policy(
                        section.get("parallel", Values.number(1, 64)).orElse(parallel),
                        section.list("retries", Values::duration).orElse(JobWorker.Policy.DEFAULT_RETRIES)),
                section.get("max_pending", Values.number(1, 100_000_000)).orElse(Terms.DEFAULT_MAX_PENDING));
    }

    private static WebhookSecrets secrets(Section section) {
        try {
            return new WebhookSecrets(section.list("secret", text -> text)
                    .filter(secrets -> !secrets.isEmpty())
                    .orElse(List.of("")));
        } catch (IllegalArgumentException e) {
            throw section.wrong("secret", requireNonNull(e.getMessage()));
        }
    }
}
