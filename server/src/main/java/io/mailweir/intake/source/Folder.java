package io.mailweir.intake.source;

import io.mailweir.core.Failure;
import io.mailweir.parser.MailFiles;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a source's mail lies. It is for one thread at a time, and each method throws a {@link Failure}. */
public interface Folder extends AutoCloseable {
    /**
     * One mail.
     *
     * @param key names it for good
     * @param place where it was last seen, in the folder's own terms
     */
    record Ref(String key, String place, long size) {
        public Ref at(String newPlace) {
            return new Ref(key, newPlace, size);
        }
    }

    /** Which look at the folder has found a mail. */
    enum Look {
        FIRST,
        /** The first since the folder has given its mail other keys. */
        RENUMBERED,
        LATER
    }

    /**
     * A mail that a scan has found.
     *
     * @param arrivedAt null where the folder does not tell
     */
    record Found(Ref ref, @Nullable Instant arrivedAt, boolean seen) {}

    /** Takes what a scan finds. */
    interface Survey {
        void begin(Look look);

        /** The mail that it has been given before under these keys, as it was last seen. */
        Map<String, Ref> known(List<String> keys);

        /** Takes a new mail, or another one under an old key. */
        void add(Found mail);
    }

    /** Takes the mail that was asked for. */
    interface Receiver {
        boolean wantsMore();

        /** An IOException of the content is the fault of that one mail. */
        void take(Ref mail, MailFiles.Content content);
    }

    /** What is recorded on a mail. */
    enum Flag {
        SEEN,
        ANSWERED
    }

    /** Is told, on another thread, of what happens between two cycles. */
    interface Watcher {
        void mailArrived();

        void connectionLost();
    }

    /** Trying again soon would not help, and might lock the account. */
    final class SignInRefused extends Failure {
        public SignInRefused(String message, Throwable cause) {
            super(message, cause);
        }
    }

    /** The server has asked to be left alone for a while. That is no mail's fault. */
    final class Throttled extends Failure {
        private final Duration pause;

        public Throttled(String message, Duration pause, Throwable cause) {
            super(message, cause);
            this.pause = pause;
        }

        Duration pause() {
            return pause;
        }
    }

    /** Makes sure of the connection, and returns whether that took signing in. */
    boolean connect();

    boolean isConnected();

    /** Finds the mail that has come since a position, or all of it, and returns the next position. */
    String scan(@Nullable String position, Survey survey);

    /** Whether mail is known to have come since the last scan. */
    boolean hasNews();

    /** Passes over a mail that is gone. */
    void fetch(List<Ref> mails, Receiver receiver);

    /** The start of a mail, for telling an operator which one it is. Empty where not even that can be read. */
    byte[] header(Ref mail);

    /** The keys of those that are certainly gone. */
    Set<String> absent(List<Ref> mails);

    /** The keys of those that certainly lie where they were last seen, and are neither deleted nor in the trash. */
    Set<String> kept(List<Ref> mails);

    /** Whether a folder is named as those are that servers and mail programs empty by themselves. */
    static boolean isNamedAsTrash(String name) {
        return name.matches("(?i)(?:.*[./])?(?:trash|bin|deleted(?: items| messages)?|junk(?: e-?mail)?|spam)");
    }

    /** Returns the mails that have another place afterwards. */
    List<Ref> flag(List<Ref> mails, Flag flag);

    /** Moves mail to the folder for processed mail, and returns those whose new place is known. */
    List<Ref> move(List<Ref> mails);

    /** Watches until the next {@link #connect}, and returns whether it can. */
    boolean watch(Watcher watcher);

    /** Signs out. It can connect again. */
    @Override
    void close();
}
