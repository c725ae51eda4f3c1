package io.mailweir.intake.imap;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.core.Failure;
import io.mailweir.intake.source.Folder;
import io.mailweir.link.account.Account;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.eclipse.angus.mail.iap.Argument;
import org.eclipse.angus.mail.iap.BadCommandException;
import org.eclipse.angus.mail.iap.CommandFailedException;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.iap.Response;
import org.eclipse.angus.mail.imap.protocol.BASE64MailboxEncoder;
import org.eclipse.angus.mail.imap.protocol.FetchResponse;
import org.eclipse.angus.mail.imap.protocol.IMAPProtocol;
import org.eclipse.angus.mail.imap.protocol.IMAPResponse;
import org.eclipse.angus.mail.imap.protocol.ListInfo;
import org.eclipse.angus.mail.imap.protocol.MailboxInfo;
import org.eclipse.angus.mail.imap.protocol.UID;
import org.jspecify.annotations.Nullable;

/**
 * One connection. Angus Mail does the syntax; answers are read one by one here, so that a long list is never held whole.
 * A refused command throws a {@link Failure} and leaves the connection open. Any other failure closes it.
 */
final class ImapConnection implements AutoCloseable {
    /** An exchange that the library leads. */
    interface Step {
        void on(IMAPProtocol wire) throws IOException, ProtocolException;
    }

    private static final Duration LONGEST_PING = Duration.ofSeconds(10);

    /** How Exchange asks a client to slow down. */
    private static final Pattern BACK_OFF =
            Pattern.compile("Suggested Backoff Time: (\\d{1,10}) milliseconds", Pattern.CASE_INSENSITIVE);

    private final ImapLocation location;
    private final Wire wire;
    private volatile boolean open = true;
    private volatile boolean news;
    private volatile int mailCount;
    private long nextUid;
    private @Nullable Thread idling;
    private volatile boolean idleIsEnding;

    /** Connects, in TLS unless the location says otherwise. */
    ImapConnection(ImapLocation location) {
        this.location = location;
        try {
            this.wire = new Wire(location);
        } catch (IOException | ProtocolException e) {
            throw failure("cannot connect to " + location.server(), e);
        }
        if (location.on().tls() == Account.Tls.STARTTLS) {
            startTls();
        }
    }

    private void startTls() {
        try {
            if (!has("STARTTLS")) {
                throw new Failure(location.server()
                        + " offers no STARTTLS; use imaps://, or set starttls = false to sign in unencrypted");
            }
            run("start TLS", plain -> {
                plain.startTLS();
                plain.capability();
            });
        } catch (Failure e) {
            drop();
            throw e;
        }
    }

    boolean isOpen() {
        return open;
    }

    boolean has(String capability) {
        return wire.hasCapability(capability);
    }

    int mailCount() {
        return mailCount;
    }

    /** The folder's UIDNEXT when it was opened, or -1 where the server has not said. */
    long nextUid() {
        return nextUid;
    }

    /** Whether the server has announced mail since {@link #forgetNews}. */
    boolean hasNews() {
        return news;
    }

    void forgetNews() {
        news = false;
    }

    /** Returns the folder's UIDVALIDITY. */
    long select(String folder, boolean readOnly) {
        var validity = new AtomicLong();
        run("open " + folder, selecting -> {
            MailboxInfo info = readOnly ? selecting.examine(folder) : selecting.select(folder);
            validity.set(info.uidvalidity);
            mailCount = info.total;
            nextUid = info.uidnext;
            news = true;
        });
        return validity.get();
    }

    /** The purpose completes "it refused to", for the error. */
    void run(String purpose, Step step) {
        try {
            step.on(wire);
        } catch (CommandFailedException | BadCommandException e) {
            Failure refusal = failure(location.server() + " refused to " + purpose, e);
            if (refusal instanceof Folder.Throttled) {
                drop();
            }
            throw refusal;
        } catch (IOException | ProtocolException e) {
            drop();
            throw failure("the connection to " + location.server() + " failed when it was to " + purpose, e);
        }
    }

    /** Hands each answer over as it comes, the last one too. */
    void command(String purpose, String command, @Nullable String folder, Consumer<IMAPResponse> answers) {
        run(purpose, _ -> {
            String tag = wire.writeCommand(
                    command, folder == null ? null : new Argument().writeString(BASE64MailboxEncoder.encode(folder)));
            IMAPResponse answer;
            do {
                answer = read();
                try {
                    answers.accept(answer);
                } catch (RuntimeException e) {
                    drop(); // the rest of the answer is unread
                    throw e;
                }
            } while (!tag.equals(answer.getTag()));
            wire.handleResult(answer);
        });
    }

    List<ListInfo> folders() {
        List<ListInfo> folders = new ArrayList<>();
        run(
                "list its folders",
                listing -> folders.addAll(List.of(requireNonNullElse(listing.list("", "*"), new ListInfo[0]))));
        return folders;
    }

    /** The server's own spelling of a folder's name. Gmail's labels and Exchange's folders ignore letter case. */
    static Optional<String> named(List<ListInfo> folders, List<String> names) {
        List<String> openable = folders.stream()
                .filter(folder -> folder.canOpen)
                .map(folder -> folder.name)
                .toList();
        return openable.stream()
                .filter(names::contains)
                .findFirst()
                .or(() -> openable.stream()
                        .filter(name -> names.stream().anyMatch(name::equalsIgnoreCase))
                        .findFirst());
    }

    /** The UIDs in the open folder that search keys find, in order. */
    LongStream search(String keys) {
        LongStream.Builder found = LongStream.builder();
        command("look for mail", "UID SEARCH " + keys, null, answer -> {
            for (long uid; answer.keyEquals("SEARCH") && (uid = answer.readLong()) != -1; ) {
                found.add(uid);
            }
        });
        return found.build().sorted();
    }

    /** Searches only among some UIDs. */
    Set<Long> search(String keys, Collection<Long> uids) {
        return search("UID " + Uid.set(uids) + " " + keys).boxed().collect(Collectors.toSet());
    }

    void fetch(String purpose, Collection<Long> uids, String items, BiConsumer<Long, FetchResponse> each) {
        if (!uids.isEmpty()) {
            command(purpose, "UID FETCH " + Uid.set(uids) + " (UID " + items + ")", null, answer -> {
                if (answer instanceof FetchResponse fetched && fetched.getItem(UID.class) != null) {
                    each.accept(fetched.getItem(UID.class).uid, fetched);
                }
            });
        }
    }

    void addFlag(Collection<Long> uids, String flag) {
        if (!uids.isEmpty()) {
            command(
                    "mark mail as " + flag,
                    "UID STORE " + Uid.set(uids) + " +FLAGS.SILENT (" + flag + ")",
                    null,
                    _ -> {});
        }
    }

    private IMAPResponse read() throws IOException, ProtocolException {
        var answer = (IMAPResponse) wire.readResponse();
        if (answer.isBYE()
                || (answer.isUnTagged() && answer.isOK() && answer.toString().startsWith("* OK [UIDVALIDITY "))) {
            throw new IOException(answer.toString());
        } else if (answer.keyEquals("EXISTS")) {
            news |= answer.getNumber() > mailCount;
            mailCount = answer.getNumber();
        } else if (answer.keyEquals("EXPUNGE")) {
            mailCount = Math.max(0, mailCount - 1);
        }
        return answer;
    }

    /** Begins IDLE (RFC 2177), which the next {@link #ping} ends. Returns false where the server declines. */
    boolean idle(Folder.Watcher watcher) {
        var begun = new AtomicBoolean();
        run("wait for mail", _ -> {
            String tag = wire.writeCommand("IDLE", null);
            IMAPResponse answer = read();
            while (!answer.isContinuation() && !tag.equals(answer.getTag())) {
                answer = read();
            }
            begun.set(answer.isContinuation());
            idleIsEnding = false;
            idling = begun.get() ? Thread.startVirtualThread(() -> listen(tag, watcher)) : null;
        });
        return begun.get();
    }

    private void listen(String tag, Folder.Watcher watcher) {
        try {
            for (String last = null; !tag.equals(last); ) {
                if (news && !idleIsEnding) {
                    watcher.mailArrived();
                }
                try {
                    last = read().getTag();
                } catch (SocketTimeoutException _) {
                    // Silence is what IDLE is for. The next cycle finds out whether the server is still there.
                }
            }
        } catch (IOException | ProtocolException _) {
            drop();
        }
        if (!idleIsEnding) {
            drop();
            watcher.connectionLost();
        }
    }

    /** Returns whether the server still answers. */
    boolean ping() {
        try {
            endIdle();
            if (open) {
                command("answer", "NOOP", null, _ -> {});
            }
        } catch (Failure e) {
            drop();
        }
        return open;
    }

    private void endIdle() {
        Thread listener = idling;
        idling = null;
        idleIsEnding = true;
        if (listener != null && open) {
            run("end IDLE", _ -> {
                wire.done();
                try {
                    if (!listener.join(
                            Collections.min(List.of(LONGEST_PING, location.on().timeout())))) {
                        throw new SocketTimeoutException();
                    }
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new InterruptedIOException();
                }
            });
        }
    }

    private Failure failure(String what, Exception cause) {
        String message = what + ": " + describe(cause);
        Matcher backOff = BACK_OFF.matcher(message);
        return backOff.find()
                ? new Folder.Throttled(message, Duration.ofMillis(Long.parseLong(backOff.group(1))), cause)
                : new Failure(message, cause);
    }

    private String describe(Exception error) {
        if (error instanceof ProtocolException refusal && refusal.getResponse() != null) {
            Response answer = refusal.getResponse();
            return answer.isSynthetic()
                    ? describe(answer.getException())
                    : answer.toString().strip().replaceFirst("^\\S+ ", "");
        }
        if (ExceptionUtils.indexOfType(error, SocketTimeoutException.class) >= 0) {
            return "no answer within " + location.on().timeout().toMillis() + " ms";
        }
        if (Failure.describe(error).contains("unrecognized SSL message")) {
            return "it does not begin with TLS; use imap://, or the port 993";
        }
        boolean untrusted = ExceptionUtils.indexOfType(error, CertificateException.class) >= 0;
        return untrusted
                ? "its certificate is not trusted (" + Failure.describe(error)
                        + "); check the host's name, or name its authority in tls_ca"
                : Failure.describe(error);
    }

    private void drop() {
        open = false;
        wire.disconnect();
    }

    /** Says goodbye without waiting for the answer. It never sends CLOSE, which would expunge. */
    @Override
    public void close() {
        idleIsEnding = true;
        try {
            if (open && idling != null) {
                wire.done();
            }
            if (open) {
                wire.writeCommand("LOGOUT", null);
            }
        } catch (IOException | ProtocolException _) {
            // It is closed either way.
        }
        drop();
    }
}
