package io.mailweir.notify.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mailweir.core.Failure;
import io.mailweir.core.jobs.Outcome;
import io.mailweir.core.net.Url;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Posts events to one URL. Only 2xx succeeds, and no redirect is followed. */
public final class WebhookSender implements AutoCloseable {
    private static final int ANSWER_BYTES_KEPT = 200;
    private static final Duration MAX_RETRY_AFTER = Duration.ofDays(1);

    private final Url url;
    private final WebhookSecrets secrets;
    private final Duration timeout;
    private final Clock clock;
    private final HttpClient http;

    public WebhookSender(Url url, WebhookSecrets secrets, Duration timeout, Clock clock) {
        this.url = url;
        this.secrets = secrets;
        this.timeout = timeout;
        this.clock = clock;
        this.http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    public Outcome send(String id, String body) throws InterruptedException {
        long timestamp = clock.instant().getEpochSecond();
        HttpRequest.Builder request = request()
                .header("content-type", "application/json")
                .header("webhook-id", id)
                .header("webhook-timestamp", String.valueOf(timestamp))
                .header("webhook-signature", secrets.sign(id, timestamp, body))
                .POST(HttpRequest.BodyPublishers.ofString(body));
        var answer = new ByteArrayOutputStream();
        try {
            HttpResponse<Void> response = exchange(request, answer);
            int status = response.statusCode();
            if (status / 100 == 2) {
                return new Outcome.Done();
            }
            return status == 410
                    ? new Outcome.PauseQueue("the subscriber answered 410 Gone")
                    : new Outcome.Failed(
                            ("HTTP " + status + " " + answer.toString(UTF_8)).strip(), retryAfter(response));
        } catch (Failure e) {
            return new Outcome.Failed(requireNonNull(e.getMessage()));
        }
    }

    /** Throws a {@link Failure} unless the server answers a HEAD request in any way. No event is sent. */
    public void check() throws InterruptedException {
        exchange(request().HEAD(), new ByteArrayOutputStream());
    }

    private HttpRequest.Builder request() {
        HttpRequest.Builder request = HttpRequest.newBuilder(url.uri()).header("user-agent", "Mailweir");
        if (url.user() != null) {
            String credentials = url.user() + ":" + requireNonNullElse(url.password(), "");
            request.header("authorization", "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
        }
        return request;
    }

    /** The client's own timeout ends with the answer's header, and so would not catch a body that trickles. */
    private HttpResponse<Void> exchange(HttpRequest.Builder request, ByteArrayOutputStream answer)
            throws InterruptedException {
        var call = http.sendAsync(
                request.build(),
                HttpResponse.BodyHandlers.ofByteArrayConsumer(piece -> piece.ifPresent(
                        bytes -> answer.write(bytes, 0, Math.min(bytes.length, ANSWER_BYTES_KEPT - answer.size())))));
        try {
            return call.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new Failure("no answer from " + url + " within " + timeout.toMillis() + " ms", e);
        } catch (ExecutionException e) {
            throw new Failure("cannot reach " + url + ": " + Failure.describe(e), e);
        } finally {
            call.cancel(true);
        }
    }

    /** RFC 9110 section 10.2.3 allows seconds or a date. */
    private Duration retryAfter(HttpResponse<?> response) {
        String value = response.headers().firstValue("retry-after").orElse("0");
        try {
            Duration wait = value.matches("\\d{1,18}")
                    ? Duration.ofSeconds(Long.parseLong(value))
                    : Duration.between(
                            clock.instant(), ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME));
            return wait.compareTo(MAX_RETRY_AFTER) > 0 ? MAX_RETRY_AFTER : wait;
        } catch (DateTimeParseException e) {
            return Duration.ZERO;
        }
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
