package io.mailweir.app.cli;

import io.mailweir.api.Mail;
import io.mailweir.client.ApiClient;
import io.mailweir.client.ApiException;
import io.mailweir.core.Failure;
import io.mailweir.parser.MailFiles;
import io.mailweir.parser.MailReader;
import io.mailweir.process.accept.Arrival;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import me.tongfei.progressbar.ProgressBar;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Hands mail from files to the service, many at once so that they share its commits. */
final class Uploads implements MailFiles.Visitor, AutoCloseable {
    /** Where the mail goes, and as what. */
    record Target(@Nullable String mailbox, @Nullable String folder, boolean live) {}

    /** The folders are those that got new mail: a repeat stays in the folder that it first came from. */
    record Tally(long imported, long repeats, long failed, long deleted, List<String> folders) {}

    private static final int AT_ONCE = 16;

    /** Mail up to this size is sent in one piece, and its date is looked for in this much. */
    private static final int HEAD_BYTES = 256 << 10;

    private final ApiClient api;
    private final Target target;
    private final Terminal terminal;
    private final ProgressBar bar;
    private final ExecutorService senders = Executors.newFixedThreadPool(AT_ONCE);
    private final Semaphore room = new Semaphore(4 * AT_ONCE);
    private final LongAdder imported = new LongAdder();
    private final LongAdder repeats = new LongAdder();
    private final LongAdder failed = new LongAdder();
    private final LongAdder deleted = new LongAdder();
    private final Set<String> folders = new ConcurrentSkipListSet<>();

    /** What would hit every further mail too. */
    private volatile @Nullable IOException outage;

    Uploads(ApiClient api, Target target, Terminal terminal, ProgressBar bar) {
        this.api = api;
        this.target = target;
        this.terminal = terminal;
        this.bar = bar;
    }

    @Override
    public void mail(String source, MailFiles.Content content) {
        stopAfterOutage();
        room.acquireUninterruptibly();
        senders.execute(() -> {
            try (InputStream raw = content.open()) {
                send(source, content, raw);
            } catch (IOException | RuntimeException e) {
                fail(source, Failure.describe(e));
            } finally {
                bar.step();
                room.release();
            }
        });
    }

    @Override
    public void unreadable(String source, IOException error) {
        fail(source, Failure.describe(error));
    }

    private void send(String source, MailFiles.Content content, InputStream raw) throws IOException {
        byte[] head = raw.readNBytes(HEAD_BYTES);
        Mail start = MailReader.read(new ByteArrayInputStream(head, 0, headerEnd(head)));
        if (Stream.of("from", "to", "subject", "date", "message-id", "received")
                .allMatch(field -> start.headers(field).isEmpty())) {
            throw new IOException("it does not look like a mail");
        }
        Marks marks = Marks.of(source, start);
        if (marks.deleted()) {
            deleted.increment();
            return;
        }
        Instant date = start.date() != null ? start.date() : content.deliveredAt();
        String folder = target.folder() != null ? target.folder() : content.folder();
        String query = RemoteCommand.parameter("mailbox", target.mailbox())
                + RemoteCommand.parameter("folder", folder)
                + RemoteCommand.parameter("received_at", date == null || target.live() ? null : date.toString())
                + "seen=" + marks.seen()
                + "&imported=" + !target.live();
        HttpRequest.BodyPublisher body = head.length < HEAD_BYTES
                ? HttpRequest.BodyPublishers.ofByteArray(head)
                : HttpRequest.BodyPublishers.ofInputStream(
                        () -> new SequenceInputStream(new ByteArrayInputStream(head), raw));
        try {
            boolean isRepeat = upload(query, body).path("repeat").asBoolean();
            (isRepeat ? repeats : imported).increment();
            if (!isRepeat && folder != null && !folder.isEmpty()) {
                folders.add(folder);
            }
        } catch (IOException e) {
            // The service hangs up on a mail that is too large, and may do so before its answer is read.
            if (e instanceof ApiException refusal ? refusal.status() == 413 : head.length == HEAD_BYTES) {
                throw e instanceof ApiException
                        ? e
                        : new IOException("the upload broke off; is it larger than max_message_size?");
            }
            outage = e;
        }
    }

    /** Waits while the service's backlog is full, unless the body is a stream, which can be read only once. */
    private JsonNode upload(String query, HttpRequest.BodyPublisher body) throws IOException {
        while (true) {
            try {
                return api.upload("/v1/messages?" + query, body);
            } catch (ApiException e) {
                if (body.contentLength() < 0
                        || !String.valueOf(e.getMessage()).startsWith(Arrival.NotStored.BEHIND.cause())) {
                    throw e;
                }
                LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
            }
        }
    }

    private static int headerEnd(byte[] head) {
        for (int i = 3; i < head.length; i++) {
            if (head[i - 1] == '\n' && (head[i] == '\n' || head[i] == '\r')) {
                return i;
            }
        }
        return head.length;
    }

    private void fail(String source, String cause) {
        failed.increment();
        terminal.error("cannot import " + source + ": " + cause);
    }

    private void stopAfterOutage() {
        IOException cause = outage;
        if (cause != null) {
            throw new UncheckedIOException(cause);
        }
    }

    /** Waits for the last mail. */
    Tally finish() {
        senders.close();
        stopAfterOutage();
        return new Tally(imported.sum(), repeats.sum(), failed.sum(), deleted.sum(), List.copyOf(folders));
    }

    @Override
    public void close() {
        senders.close();
    }
}
