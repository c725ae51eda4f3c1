package io.mailweir.intake.source;

import io.mailweir.core.Json;
import io.mailweir.core.db.Cursors;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.events.EventLog;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the store knows of a source itself.
 *
 * @param since when it first connected
 * @param position how far its folder has been scanned
 */
record SourceRow(
        String folder, @Nullable Instant since, @Nullable String position, Statistics statistics) {
    /** The statistics start again when a setting has changed. */
    static SourceRow read(Transaction tx, SourceSettings source) {
        return tx.first(
                        "SELECT * FROM sources WHERE name = ?",
                        row -> {
                            String json = row.textOrNull("statistics");
                            Statistics saved = json == null ? null : Json.read(json, Statistics.class);
                            boolean holds = saved != null && saved.settings().equals(source.fingerprint());
                            return new SourceRow(
                                    row.text("folder"),
                                    row.timeOrNull("since"),
                                    row.textOrNull("position"),
                                    saved != null && holds ? saved : Statistics.fresh(source));
                        },
                        source.name())
                .orElseGet(() -> new SourceRow("", null, null, Statistics.fresh(source)));
    }

    /** Makes the row. A source that has been pointed at another folder starts again. */
    static SourceRow open(Transaction tx, SourceSettings source, Instant now) {
        new Items(source.name()).retryFailing(tx, now); // the restart may have been the cure
        String url = source.location().url();
        if (!read(tx, source).folder().equals(url)) {
            new Items(source.name()).removeAll(tx);
            tx.update("DELETE FROM sources WHERE name = ?", source.name());
            tx.update("INSERT INTO sources (name, folder) VALUES (?, ?)", source.name(), url);
            Cursors.create(tx, answersCursor(source), EventLog.lastNumber(tx));
        }
        return read(tx, source);
    }

    /** How far the event log has been searched for mail that was answered. */
    static String answersCursor(SourceSettings source) {
        return "source:" + source.name();
    }

    static int savePosition(Transaction tx, String name, Instant since, String position) {
        return tx.update("UPDATE sources SET since = ?, position = ? WHERE name = ?", since, position, name);
    }

    static int saveStatistics(Transaction tx, String name, Statistics statistics) {
        return tx.update("UPDATE sources SET statistics = ? WHERE name = ?", Json.write(statistics), name);
    }
}
