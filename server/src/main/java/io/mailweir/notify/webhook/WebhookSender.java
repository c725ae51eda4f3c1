package io.mailweir.notify.webhook;

import io.mailweir.core.Json;
import io.mailweir.core.jobs.Outcome;
import io.mailweir.notify.HttpTarget;
import io.mailweir.notify.Sender;
import java.time.Clock;
import tools.jackson.databind.node.ObjectNode;

/** Posts signed events to one URL. Only 2xx succeeds. */
public record WebhookSender(HttpTarget target, WebhookSecrets secrets, Clock clock) implements Sender {
    @Override
    public Outcome call(ObjectNode event) throws InterruptedException {
        String id = event.path("id").asString();
        String body = Json.write(event);
        long timestamp = clock.instant().getEpochSecond();
        HttpTarget.Answer answer = target.post(
                body,
                "content-type",
                "application/json",
                "webhook-id",
                id,
                "webhook-timestamp",
                String.valueOf(timestamp),
                "webhook-signature",
                secrets.sign(id, timestamp, body));
        if (answer.status() == 410) {
            return new Outcome.PauseQueue("the subscriber answered 410 Gone");
        }
        return answer.outcome();
    }

    @Override
    public String check() throws InterruptedException {
        return target.check();
    }

    @Override
    public void close() {
        target.close();
    }
}
