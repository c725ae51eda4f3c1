package io.mailweir.intake.source;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** One cycle of a source: it looks for new mail, takes as much as its time allows, and then finishes what it can. */
final class ImportCycle {
    /**
     * How it has left things.
     *
     * @param unfinished whether mail still waits to be fetched, marked or moved
     */
    record Result(int taken, boolean unfinished) {}

    /** The states of stored mail to which something has yet to be done. */
    static final List<Item.State> UNFINISHED = List.of(Item.State.STORED, Item.State.MARKED);

    private final Surroundings around;
    private final SourceSettings source;
    private final Items items;
    private final Tally tally;
    private final Instant deadline;
    private volatile boolean askedToStop;

    /** It leaves a twentieth of its time unused, for finishing and for a mail that is slower than was forecast. */
    ImportCycle(Surroundings around, SourceSettings source, Tally tally, Instant nextIsDue) {
        this.around = around;
        this.source = source;
        this.items = new Items(source.name());
        this.tally = tally;
        this.deadline = nextIsDue.minus(
                Duration.between(around.clock().instant(), nextIsDue).dividedBy(20));
    }

    /** The states of mail that waits to be fetched, most urgent first. */
    static List<Item.State> toFetch(SourceSettings source) {
        return source.backfill()
                ? List.of(Item.State.WAITING, Item.State.DOUBTFUL, Item.State.PASSED)
                : List.of(Item.State.WAITING, Item.State.DOUBTFUL);
    }

    /** Has it stop after its current mail, and returns whether that is news to it. */
    boolean askToStop() {
        boolean isNews = !askedToStop;
        askedToStop = true;
        return isNews;
    }

    Result run(Folder folder, Finishing finishing) {
        tally.count(Statistics.Count.SIGN_INS, folder.connect() ? 1 : 0);
        Instant since = Scan.run(around, source, folder);
        var stuck = new StuckMail(source.name());
        stuck.report(around, folder); // a mail that breaks the connection ends each cycle that tries it
        int taken = 0;
        for (List<Item> due = due(room(0)); !due.isEmpty(); due = due(room(taken))) {
            Instant start = around.clock().instant();
            int fetched;
            try (var batch = new Batch(around, source, tally, since, due, this::hasTime)) {
                fetched = batch.run(folder);
            }

            tally.forecast().add(fetched, Duration.between(start, around.clock().instant()));
            taken += fetched;
            if (folder.hasNews()) {
                Scan.run(around, source, folder);
            }
        }
        stuck.report(around, folder);
        if (source.readOnly()) {
            return new Result(taken, !due(1).isEmpty());
        }
        finishing.catchUp(() -> hasTime() && !folder.hasNews());
        return new Result(
                taken,
                !due(1).isEmpty()
                        || around.database()
                                .read(tx -> UNFINISHED.stream()
                                        .anyMatch(state ->
                                                !items.after(tx, state, null, 1).isEmpty())));
    }

    /** How many mails it may ask for now. */
    private int room(int taken) {
        long fitting = askedToStop
                ? 0
                : tally.forecast().mailsWithin(Duration.between(around.clock().instant(), deadline));
        return Math.clamp(fitting, taken == 0 ? 1 : 0, Batch.MAX_MAILS);
    }

    private boolean hasTime() {
        return !askedToStop && around.clock().instant().isBefore(deadline);
    }

    private List<Item> due(int limit) {
        Instant now = around.clock().instant();
        return around.database()
                .read(tx -> toFetch(source).stream()
                        .map(state -> items.due(tx, state, now, limit))
                        .filter(due -> !due.isEmpty())
                        .findFirst()
                        .orElse(List.of()));
    }
}
