package io.mailweir.client;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one mail to one recipient is sent with.
 *
 * @param returnPath the envelope's sender
 * @param messageId with its brackets
 */
public record ReturnPath(String recipient, String returnPath, String replyTo, String messageId, Instant expiresAt) {
    /**
     * What is asked for one mail.
     *
     * @param context up to 4,096 characters as JSON
     * @param essential whether Postfix should let it through to someone who has complained, as a password reset
     */
    public record Request(String recipient, @Nullable Map<String, ?> context, boolean essential) {}
}
