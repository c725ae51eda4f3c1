package io.mailweir.notify;

import io.mailweir.core.jobs.JobWorker;
import io.mailweir.core.net.Url;
import io.mailweir.notify.webhook.WebhookSecrets;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/**
 * One {@code [[subscriber]]}.
 *
 * @param events patterns of event types, in which {@code *} stands for any text
 * @param timeout how long one call may take
 */
public record SubscriberSettings(
        String name, Url url, WebhookSecrets secrets, List<String> events, Duration timeout, JobWorker.Policy policy) {
    /** Ten more attempts, over a little more than three days. */
    public static final List<Duration> DEFAULT_RETRIES = Stream.of(
                    "PT5S", "PT30S", "PT5M", "PT30M", "PT2H", "PT5H", "PT10H", "PT14H", "PT20H", "PT24H")
            .map(Duration::parse)
            .toList();

    public static boolean matches(String pattern, String eventType) {
        return FilenameUtils.wildcardMatch(eventType, pattern);
    }

    boolean wants(String eventType) {
        return events.stream().anyMatch(pattern -> matches(pattern, eventType));
    }
}
