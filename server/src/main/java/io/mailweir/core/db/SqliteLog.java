package io.mailweir.core.db;

import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;

/** SQLite's write-ahead log, which is copied into the file by connections of its own, one at a time. */
final class SqliteLog {
    private final File file;
    private final String url;
    private long copied;

    SqliteLog(Path database, String url) {
        this.file = new File(database + "-wal");
        this.url = url + "?fullfsync=true&busy_timeout=50";
    }

    long size() {
        return file.length();
    }

    /** Works beside the writer, whose own checkpoint then finds little to do while senders wait. */
    synchronized void copyWhatIsNew() throws SQLException {
        long written = file.lastModified();
        if (written != copied) {
            checkpoint("PASSIVE");
            copied = written;
        }
    }

    /** Returns false when a reader or the writer is in the way. */
    synchronized boolean empty() throws SQLException {
        checkpoint("PASSIVE");
        return checkpoint("TRUNCATE");
    }

    private boolean checkpoint(String mode) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                var statement = connection.createStatement();
                ResultSet result = statement.executeQuery("PRAGMA wal_checkpoint(" + mode + ")")) {
            return result.next() && result.getInt("busy") == 0;
        }
    }
}
