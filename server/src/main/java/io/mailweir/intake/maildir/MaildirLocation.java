package io.mailweir.intake.maildir;

import io.mailweir.core.db.Database;
import io.mailweir.core.mailstore.Trace;
import io.mailweir.core.mailstore.WayIn;
import io.mailweir.intake.source.Folder;
import io.mailweir.intake.source.Location;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;

/** A folder that holds {@code new} and {@code cur}. */
public record MaildirLocation(Path path) implements Location {
    @Override
    public String url() {
        return "maildir:" + path;
    }

    @Override
    public String account() {
        return url();
    }

    @Override
    public Trace trace() {
        return new Trace(WayIn.MAILDIR, null, null, null);
    }

    @Override
    public boolean moves() {
        return false;
    }

    @Override
    public boolean leavesUntakenMail() {
        return false;
    }

    @Override
    public Duration serverTimeout() {
        return Duration.ofDays(1);
    }

    @Override
    public Folder folder(Database database, Clock clock) {
        return new Maildir(path, clock);
    }

    @Override
    public String check(Clock clock) {
        try (var maildir = new Maildir(path, clock)) {
            maildir.connect();
            return path + " is a Maildir";
        }
    }
}
