package io.mailweir.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import java.net.http.HttpHeaders;
import java.security.SignatureException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks that a call is Mailweir's, and no more than five minutes old. */
public final class Webhooks {
    private final Webhook key;

    /** Takes the subscriber's {@code secret}, or throws an IllegalArgumentException. */
    public Webhooks(String secret) {
        try {
            this.key = new Webhook(secret);
        } catch (EmptyWebhookSecretException e) {
            throw new IllegalArgumentException("the secret is empty", e);
        }
    }

    /**
     * Reads a call's event.
     *
     * @param header gives a header's value by its name, such as {@code request::getHeader}
     * @param body the bytes as they came
     * @throws SignatureException when it is not to be believed; answer 401 then
     */
    public Event verify(Function<String, @Nullable String> header, byte[] body) throws SignatureException {
        Map<String, List<String>> headers = new HashMap<>();
        for (String name : List.of("webhook-id", "webhook-timestamp", "webhook-signature")) {
            headers.put(name, List.of(Objects.requireNonNullElse(header.apply(name), "")));
        }
        try {
            key.verify(new String(body, UTF_8), HttpHeaders.of(headers, (name, value) -> true));
        } catch (WebhookVerificationException e) {
            throw new SignatureException(e.getMessage(), e);
        }
        return Mailweir.JSON.readValue(body, Event.class);
    }
}
