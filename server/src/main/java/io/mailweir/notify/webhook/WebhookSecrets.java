package io.mailweir.notify.webhook;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import io.mailweir.core.Secrets;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;

/** A subscriber's signing keys: one, or several while they are being rotated. */
public final class WebhookSecrets {
    private static final String PREFIX = "whsec_";
    private static final int MIN_BYTES = 24;
    private static final int MAX_BYTES = 64;

    private final List<Webhook> signers;

    /** Takes secrets of the form that {@link #generate()} makes, or throws an IllegalArgumentException. */
    public WebhookSecrets(List<String> secrets) {
        signers = secrets.stream().map(WebhookSecrets::signer).toList();
    }

    public static String generate() {
        return PREFIX + Base64.getEncoder().encodeToString(Secrets.random(32));
    }

    private static Webhook signer(String secret) {
        String expected = "expected " + PREFIX + " and the base64 of " + MIN_BYTES + " to " + MAX_BYTES
                + " bytes, as `echo whsec_$(openssl rand -base64 32)` prints";
        try {
            byte[] key = Base64.getDecoder().decode(secret.startsWith(PREFIX) ? secret.substring(PREFIX.length()) : "");
            if (key.length >= MIN_BYTES && key.length <= MAX_BYTES) {
                return new Webhook(key);
            }
        } catch (IllegalArgumentException | EmptyWebhookSecretException _) {
            // Their messages would quote a piece of the secret.
        }
        throw new IllegalArgumentException(expected);
    }

    /** The value of {@code webhook-signature}. */
    String sign(String id, long timestamp, String body) {
        var signatures = new StringJoiner(" ");
        for (Webhook signer : signers) {
            try {
                signatures.add(signer.sign(id, timestamp, body));
            } catch (WebhookSigningException e) {
                throw new IllegalStateException("every JDK has HMAC-SHA256", e);
            }
        }
        return signatures.toString();
    }
}
