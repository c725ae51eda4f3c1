package io.mailweir.app.cli;

import io.mailweir.api.Mail;
import io.mailweir.client.ApiClient;
import io.mailweir.client.ApiException;
import io.mailweir.core.Failure;
import io.mailweir.parser.MailFiles;
import io.mailweir.parser.MailReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import me.tongfei.progressbar.ProgressBar;
import org.jspecify.annotations.Nullable;

/** Hands mail from files to the service, many at once so that they share its commits. */
final class Uploads implements MailFiles.Visitor, AutoCloseable {
    /** Where the mail goes, and as what. */
    record Target(@Nullable String mailbox, @Nullable String folder, boolean live) {}

    record Tally(long imported, long repeats, long failed) {}

    private static final int AT_ONCE = 16;

    /** Mail up to this size is sent in one piece, and its date is looked for in this much. */
    private static final int HEAD_BYTES = 256 << 10;

    private static final Pattern MAILDIR_SEEN = Pattern.compile(".*[:;!]2,[A-Za-z]*S[A-Za-z]*");

    private final ApiClient api;
    private final Target target;
    private final Terminal terminal;
    private final ProgressBar bar;
    private final ExecutorService senders = Executors.newFixedThreadPool(AT_ONCE);
    private final Semaphore room = new Semaphore(4 * AT_ONCE);
    private final LongAdder imported = new LongAdder();
    private final LongAdder repeats = new LongAdder();
    private final LongAdder failed = new LongAdder();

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
                send(source, raw);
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

    private void send(String source, InputStream raw) throws IOException {
        byte[] head = raw.readNBytes(HEAD_BYTES);
        Mail start = MailReader.read(new ByteArrayInputStream(head, 0, headerEnd(head)));
        if (Stream.of("from", "to", "subject", "date", "message-id", "received")
                .allMatch(field -> start.headers(field).isEmpty())) {
            throw new IOException("it does not look like a mail");
        }
        Instant date = target.live() ? null : start.date();
        String query = RemoteCommand.parameter("mailbox", target.mailbox())
                + RemoteCommand.parameter("folder", target.folder() != null ? target.folder() : folderOf(source))
                + RemoteCommand.parameter("received_at", date == null ? null : date.toString())
                + "seen="
                + (MAILDIR_SEEN.matcher(source).matches()
                        || start.headers("status").stream().anyMatch(flags -> flags.matches("O?RO?")))
                + "&imported=" + !target.live();
        HttpRequest.BodyPublisher body = head.length < HEAD_BYTES
                ? HttpRequest.BodyPublishers.ofByteArray(head)
                : HttpRequest.BodyPublishers.ofInputStream(
                        () -> new SequenceInputStream(new ByteArrayInputStream(head), raw));
        try {
            (api.upload("/v1/messages?" + query, body).path("repeat").asBoolean() ? repeats : imported).increment();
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

    private static int headerEnd(byte[] head) {
        for (int i = 3; i < head.length; i++) {
            if (head[i - 1] == '\n' && (head[i] == '\n' || head[i] == '\r')) {
                return i;
            }
        }
        return head.length;
    }

    /** The name that a mail program would show: that of the mbox file, the Maildir or the folder. */
    private static @Nullable String folderOf(String source) {
        if (source.matches("-(#\\d+)?")) {
            return null;
        }
        File file = Path.of(source.replaceFirst("#\\d+$", ""))
                .toAbsolutePath()
                .normalize()
                .toFile();
        File parent = file.getParentFile();
        if (parent.getName().matches("cur|new")) {
            return parent.getParentFile().getName().replaceFirst("^\\.", "");
        }
        return file.getName().matches("(?i).*\\.eml")
                ? parent.getName()
                : file.getName().replaceFirst("(?i)\\.mbo?x$", "");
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
        return new Tally(imported.sum(), repeats.sum(), failed.sum());
    }

    @Override
    public void close() {
        senders.close();
    }
}
