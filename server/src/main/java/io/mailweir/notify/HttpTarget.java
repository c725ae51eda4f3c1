package io.mailweir.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.mailweir.core.Failure;
import io.mailweir.core.Texts;
import io.mailweir.core.Url;
import io.mailweir.core.jobs.Outcome;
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

/** A subscriber's URL. No redirect is followed. A call is bounded in time, and its answer in size. */
public final class HttpTarget implements AutoCloseable {
    /** What came back, with the start of its body. */
    public record Answer(int status, String body, Duration retryAfter) {
        public boolean isSuccess() {
            return status / 100 == 2;
        }

        public Outcome outcome() {
            String words = ("HTTP " + status + " " + Texts.cut(body, MAX_QUOTED_CHARS)).strip();
            return isSuccess() ? new Outcome.Done(words) : new Outcome.Failed(words, retryAfter);
        }
    }

    private static final int ANSWER_BYTES_KEPT = 64 << 10;
    private static final int MAX_QUOTED_CHARS = 200;

    private final Url url;
    private final Duration timeout;
    private final Clock clock;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public HttpTarget(Url url, Duration timeout, Clock clock) {
        this.url = url;
        this.timeout = timeout;
        this.clock = clock;
    }

    /** Throws a {@link Failure} when no answer comes. The headers are names and values in turn. */
    public Answer post(String body, String... headers) throws InterruptedException {
        return exchange(request().headers(headers).POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    /** Throws a {@link Failure} unless the server answers a HEAD request in any way. */
    public String check() throws InterruptedException {
        exchange(request().HEAD());
        return url + " answers";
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
    private Answer exchange(HttpRequest.Builder request) throws InterruptedException {
        var body = new ByteArrayOutputStream();
        var call = http.sendAsync(
                request.build(),
                HttpResponse.BodyHandlers.ofByteArrayConsumer(piece -> piece.ifPresent(
                        bytes -> body.write(bytes, 0, Math.min(bytes.length, ANSWER_BYTES_KEPT - body.size())))));
        try {
            HttpResponse<Void> response = call.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            return new Answer(response.statusCode(), body.toString(UTF_8), retryAfter(response));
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
            return wait.compareTo(Outcome.MAX_DELAY) > 0 ? Outcome.MAX_DELAY : wait;
        } catch (DateTimeParseException e) {
            return Duration.ZERO;
        }
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
