package io.mailweir.access.imap.syntax;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A command, without its tag. */
public sealed interface Request {
    /** The commands that have no arguments. */
    enum Plain implements Request {
        CAPABILITY,
        NOOP,
        LOGOUT,
        STARTTLS,
        NAMESPACE,
        IDLE,
        CHECK,
        CLOSE,
        UNSELECT
    }

    /** LOGIN. */
    record Login(String user, String password) implements Request {}

    /** AUTHENTICATE, with the initial response of RFC 4959 or without. */
    record Authenticate(String mechanism, @Nullable String response) implements Request {}

    /** SELECT or EXAMINE. */
    record Select(String folder, boolean readOnly) implements Request {}

    /** CREATE, DELETE, RENAME, SUBSCRIBE or UNSUBSCRIBE. */
    record Manage(String verb, String folder) implements Request {}

    /** LIST or LSUB. */
    record ListFolders(String verb, String reference, List<String> patterns, boolean specialOnly) implements Request {}

    /** STATUS. */
    record Status(String folder, List<String> items) implements Request {}

    /** APPEND, whose mail has yet to be read. */
    record Append(
            String folder, List<String> flags, @Nullable Instant date, Input.Literal mail) implements Request {}

    /** Which messages a command means. */
    record Choice(NumberSet numbers, boolean byUid) {
        public static final Choice ALL = new Choice(new NumberSet(List.of(new NumberSet.Range(1, 0))), true);
    }

    /** EXPUNGE, or UID EXPUNGE. */
    record Expunge(Choice choice) implements Request {}

    /** SEARCH. */
    record Find(String charset, SearchKey key, boolean byUid) implements Request {}

    /** FETCH. */
    record Fetch(Choice choice, List<FetchItem> items) implements Request {}

    /** What STORE does with its flags. */
    enum Mode {
        ADD,
        REMOVE,
        REPLACE
    }

    /** STORE. */
    record Store(Choice choice, Mode mode, boolean silent, List<String> flags) implements Request {}

    /** MOVE or COPY. */
    record Move(Choice choice, String folder, boolean copies) implements Request {}
}
