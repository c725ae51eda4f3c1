package io.mailweir.intake.source;

import io.mailweir.core.Json;
import io.mailweir.core.db.Cursors;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.events.EventLog;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the store knows of a source itself.
 *
 * @param since mail that was read and had arrived before this is not ours
 * @param scannedAt when a scan last got further
 * @param position how far its folder has been scanned
 */
record SourceRow(
        String url,
        String account,
        @Nullable Instant since,
        @Nullable Instant scannedAt,
        @Nullable String position,
        Statistics statistics) {
    private static final Logger LOG = LoggerFactory.getLogger(SourceRow.class);

    /** The statistics start again when a setting has changed. */
    static SourceRow read(ReadTransaction tx, SourceSettings source) {
        Statistics fresh = Statistics.fresh(source);
        return tx.first(
                        "SELECT * FROM sources WHERE name = ?",
                        row -> new SourceRow(
                                row.text("url"),
                                row.text("account"),
                                row.timeOrNull("since"),
                                row.timeOrNull("scanned_at"),
                                row.textOrNull("position"),
                                Optional.ofNullable(row.textOrNull("statistics"))
                                        .map(json -> Json.read(json, Statistics.class))
                                        .filter(saved -> saved.settings().equals(fresh.settings()))
                                        .orElse(fresh)),
                        source.name())
                .orElseGet(() -> new SourceRow("", "", null, null, null, fresh));
    }

    /** Makes the row, or fits it to settings that have changed. */
    static SourceRow open(Transaction tx, SourceSettings source, Instant now) {
        String url = source.location().url();
        var items = new Items(source.name());
        SourceRow row = read(tx, source);
        if (!row.url().equals(url) && row.account().equals(source.location().account())) {
            LOG.info("source {} has another server than {}, and looks for its mail there", source.name(), row.url());
            items.strand(tx);
            Cursors.create(tx, source.answersCursor(), EventLog.lastNumber(tx));
            tx.update("UPDATE sources SET url = ?, position = NULL WHERE name = ?", url, source.name());
        } else if (!row.url().equals(url)) {
            if (!row.url().isEmpty()) {
                LOG.info("source {} forgets {}, and leaves its mail as it is", source.name(), row.url());
            }
            items.removeAll(tx);
            tx.update("DELETE FROM sources WHERE name = ?", source.name());
            create(tx, source);
        }
        items.retryFailing(tx, now); // the restart may have been the cure
        return read(tx, source);
    }

    /** A source that had the same URL was this one under another name. */
    private static void create(Transaction tx, SourceSettings source) {
        Location location = source.location();
        Optional<String> former =
                tx.first("SELECT name FROM sources WHERE url = ?", row -> row.text("name"), location.url());
        if (former.isPresent()) {
            tx.update("UPDATE sources SET name = ? WHERE name = ?", source.name(), former.get());
            new Items(former.get()).renameTo(tx, source.name());
        } else {
            tx.update(
                    "INSERT INTO sources (name, url, account) VALUES (?, ?, ?)",
                    source.name(),
                    location.url(),
                    location.account());
        }
        Cursors.create(tx, source.answersCursor(), EventLog.lastNumber(tx));
    }

    static int savePosition(Transaction tx, String name, Instant since, Instant now, String position) {
        return tx.update(
                "UPDATE sources SET since = ?, scanned_at = ?, position = ? WHERE name = ?",
                since,
                now,
                position,
                name);
    }

    static int saveStatistics(Transaction tx, String name, Statistics statistics) {
        return tx.update("UPDATE sources SET statistics = ? WHERE name = ?", Json.write(statistics), name);
    }
}
