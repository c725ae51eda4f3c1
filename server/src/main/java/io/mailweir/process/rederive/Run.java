package io.mailweir.process.rederive;

import io.mailweir.api.Term;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Row;
import io.mailweir.core.jobs.Jobs;
import io.mailweir.core.mailstore.Selection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One re-derivation.
 *
 * @param lastId the newest mail when it was asked for, at which it ends
 * @param position the id up to which it has got
 * @param total null until its first job has counted
 * @param changed how many facts came out with another value
 * @param disputed how many addresses are now disabled or enabled against what their bounces say
 */
public record Run(
        long id,
        Selection scope,
        State state,
        Instant startedAt,
        @Nullable Instant endedAt,
        long lastId,
        long position,
        int segment,
        @Nullable Long total,
        long processed,
        long unreadable,
        long missing,
        long changed,
        long disputed) {
    /** Where a run stands. */
    public enum State implements Term {
        RUNNING,
        DONE,
        CANCELLED
    }

    static Run from(Row row) throws SQLException {
        return new Run(
                row.number("id"),
                new Selection(row.text("mailbox"), row.text("folder")),
                row.term("state", State.class),
                row.time("started_at"),
                row.timeOrNull("ended_at"),
                row.number("last_id"),
                row.number("position"),
                row.integer("segment"),
                row.numberOrNull("total"),
                row.number("processed"),
                row.number("unreadable"),
                row.number("missing"),
                row.number("changed"),
                row.number("disputed"));
    }

    static Optional<Run> find(ReadTransaction tx, long id) {
        return tx.first("SELECT * FROM rederivations WHERE id = ?", Run::from, id);
    }

    /** The job of its current segment. */
    Jobs.NewJob job() {
        return job(segment);
    }

    Jobs.NewJob job(int number) {
        return new Jobs.NewJob("run " + id + " segment " + number, String.valueOf(id));
    }
}
