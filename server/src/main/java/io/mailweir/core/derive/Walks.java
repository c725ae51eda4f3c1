package io.mailweir.core.derive;

import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Carries a change to its readers, a page in each round. A source that changes again meanwhile gets its walk finished
 * and then repeated, so that one which keeps changing cannot keep its last readers waiting.
 */
public final class Walks implements Processor {
    /** What is walked over. */
    public interface Entities {
        /** The ids after one, in order. */
        List<Long> after(ReadTransaction tx, long id, int limit);

        /** Brings the facts of some entities up to date after a change of one source. */
        void update(Round round, List<Long> ids, Source changed, Origin origin);

        /** The work that derives all of an entity's facts anew, if it is still there. */
        Optional<Work> workFor(ReadTransaction tx, long id);
    }

    /** @param finished whether no reader comes after the position */
    record Progress(long walk, long position, boolean finished) {}

    private record Walk(long id, Source source, Origin origin, long position) {}

    private static final String TYPE = "walk";
    private static final int PAGE = 250;
    private static final int ENTITIES_A_STEP = 10;

    /** A page may turn out to need large mail parsed, and new mail must not wait for that. */
    private static final Duration TIME_FOR_A_PAGE = Duration.ofMillis(100);

    private final Entities entities;

    public Walks(Entities entities) {
        this.entities = entities;
    }

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public Consumer<Round> prepare(List<Work> slice) {
        return round -> slice.forEach(work -> find(round.snapshot(), work).ifPresent(walk -> visit(round, walk, PAGE)));
    }

    @Override
    public Consumer<Round> prepareAlone(Work work) {
        return round -> find(round.snapshot(), work).ifPresent(walk -> visit(round, walk, 1));
    }

    @Override
    public Work setAside(Transaction tx, Work work) {
        Optional<Long> culprit =
                find(tx, work).flatMap(walk -> next(tx, walk, 1).stream().findFirst());
        culprit.ifPresent(id -> advance(tx, new Progress(work.ref(), id, false)));
        return culprit.flatMap(id -> entities.workFor(tx, id)).orElse(work);
    }

    private static Optional<Walk> find(ReadTransaction tx, Work work) {
        return tx.first(
                "SELECT * FROM walks WHERE id = ?",
                row -> new Walk(
                        work.ref(),
                        Source.parse(row.text("source")),
                        row.term("origin", Origin.class),
                        row.number("position")),
                work.ref());
    }

    private List<Long> next(ReadTransaction tx, Walk walk, int limit) {
        return walk.source().isIndexed()
                ? Dependencies.readers(tx, walk.source(), walk.position(), limit)
                : entities.after(tx, walk.position(), limit);
    }

    private void visit(Round round, Walk walk, int limit) {
        List<Long> page = next(round.snapshot(), walk, limit);
        long deadline = System.nanoTime() + TIME_FOR_A_PAGE.toNanos();
        int done = 0;
        while (done < page.size() && (done == 0 || System.nanoTime() < deadline)) {
            List<Long> step = page.subList(done, Math.min(page.size(), done + ENTITIES_A_STEP));
            entities.update(round, step, walk.source(), walk.origin());
            done += step.size();
        }
        Dependencies.of(round)
                .note(new Progress(walk.id(), done == 0 ? 0 : page.get(done - 1), done == page.size() && done < limit));
    }

    static void begin(Transaction tx, Source source, Origin origin) {
        int underWay = tx.update(
                "UPDATE walks SET again = position > 0, origin = CASE WHEN ? THEN 'live' ELSE origin END WHERE source = ?",
                origin == Origin.LIVE,
                source.toString());
        if (underWay == 0) {
            enqueue(
                    tx,
                    tx.number(
                            "INSERT INTO walks (source, origin) VALUES (?, ?) RETURNING id AS n",
                            source.toString(),
                            origin));
        }
    }

    static void advance(Transaction tx, Progress step) {
        int goesOn = step.finished()
                ? tx.update("UPDATE walks SET position = 0, again = FALSE WHERE id = ? AND again", step.walk())
                : tx.update("UPDATE walks SET position = ? WHERE id = ?", step.position(), step.walk());
        if (goesOn == 1) {
            enqueue(tx, step.walk());
        } else {
            tx.update("DELETE FROM walks WHERE id = ?", step.walk());
        }
    }

    /** All have one rank, so walks take turns. A page weighs as much as a lane's least share of a round. */
    private static void enqueue(Transaction tx, long walk) {
        Inbox.add(tx, new Work(TYPE, walk, Lane.WALKS, Instant.EPOCH, Inbox.LEAST_SHARE_BYTES));
    }
}
