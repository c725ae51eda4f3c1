package io.mailweir.intake.source;

import io.mailweir.core.Failure;
import io.mailweir.core.db.Database;
import io.mailweir.core.mailstore.Trace;
import java.time.Clock;
import java.time.Duration;

/** A kind of folder, with all that it takes to reach one. Its text holds no secret. */
public interface Location {
    /** A URL without password. */
    String url();

    /** What stays the same when the folder is reached by another way, or moves to another server. */
    String account();

    /** How its mail has reached us. */
    Trace trace();

    /** Whether finished mail is moved elsewhere. */
    boolean moves();

    /** Whether a person's mail stays unread and in its place until a subscriber or handler has taken it. */
    boolean leavesUntakenMail();

    /** How long a connection may rest before the server ends it. */
    Duration serverTimeout();

    /** Connects to nothing yet. */
    Folder folder(Database database, Clock clock);

    /** Tries to read the folder, changes nothing, and says what it found or throws a {@link Failure}. */
    String check(Clock clock);
}
