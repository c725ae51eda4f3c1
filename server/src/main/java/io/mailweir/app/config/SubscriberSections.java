package io.mailweir.app.config;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.jobs.JobWorker;
import io.mailweir.notify.SubscriberSettings;
import io.mailweir.notify.Terms;
import io.mailweir.notify.handler.HandlerSettings;
import io.mailweir.notify.webhook.WebhookSecrets;
import io.mailweir.process.pipeline.Mailboxes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The keys of {@code [[subscriber]]} and {@code [[handler]]}. */
final class SubscriberSections {
    private SubscriberSections() {}

    static List<SubscriberSettings> subscribers(Section top, Mailboxes mailboxes) {
        List<SubscriberSettings> subscribers = new ArrayList<>();
        top.namedSections(
                        "subscriber",
                        "name",
                        "url",
                        "secret",
                        "events",
                        "mailboxes",
                        "timeout",
                        "parallel",
                        "retries",
                        "max_pending")
                .forEach((name, section) -> subscribers.add(new SubscriberSettings(
                        terms(section, mailboxes, List.of("*"), Duration.ofSeconds(20), 8),
                        section.required("url", Values::httpUrl),
                        secrets(section))));
        return subscribers;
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
                        section.list("retries", Values::duration).orElse(Terms.DEFAULT_RETRIES)),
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
