package io.mailweir.notify;

import io.mailweir.core.net.Url;
import io.mailweir.notify.webhook.WebhookSecrets;
import io.mailweir.notify.webhook.WebhookSender;
import java.time.Clock;

/** One {@code [[subscriber]]}. */
public record SubscriberSettings(Terms terms, Url url, WebhookSecrets secrets) {
    public WebhookSender sender(Clock clock) {
        return new WebhookSender(url, secrets, terms.timeout(), clock);
    }
}
