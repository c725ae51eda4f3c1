package io.mailweir.process.search;

import io.mailweir.core.db.Database;
import io.mailweir.core.db.Lease;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.StoreException;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Inbox;
import io.mailweir.core.derive.Round;
import io.mailweir.core.mailstore.FailedMail;
import io.mailweir.core.search.SearchIndex;
import io.mailweir.core.threads.Loop;
import io.mailweir.core.threads.Signal;
import io.mailweir.process.facts.Change;
import io.mailweir.process.facts.FactTable;
import io.mailweir.process.facts.Projection;
import io.mailweir.process.participant.Correspondence;
import io.mailweir.process.participant.Correspondences;
import io.mailweir.process.participant.Participants;
import java.time.Clock;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the mail that waits for the index, and writes its words and participants in short commits. It gives way to a backlog of new mail. */
public final class Indexer {
    /** @param mail parses it when it is asked, and is null where it has been deleted */
    private record Opened(
            SearchIndex.Pending pending, @Nullable Supplier<Correspondence> mail) {}

    /** After this, it writes what it has parsed, and looks again for newer mail, a backlog or the order to stop. */
    private static final Duration TIME_FOR_A_STEP = Duration.ofMillis(500);

    private static final int BATCHES_A_STEP = 5;
    private static final int MAILS_A_READ = 50;
    private static final int MAILS_A_REQUEST = 5_000;

    private static final int BACKLOG_THAT_GOES_FIRST = 200;
    private static final Duration PAUSE = Duration.ofMillis(50);

    private final Database database;
    private final Correspondences mails;
    private final Lease lease;
    private final BatchSize batchSize = new BatchSize();
    private final Loop loop = new Loop("search", new Signal(), Loop.POLL, this::step);

    public Indexer(Database database, Correspondences mails, Clock clock) {
        this.database = database;
        this.mails = mails;
        this.lease = new Lease(database, clock, "search");
    }

    /** The {@link Projection} of messages into the list of those that wait for the index. A deleted mail leaves the index at once. */
    public static Consumer<Change> project(Round round, List<Change> batch) {
        Set<Long> stale = new TreeSet<>();
        Set<Long> gone = new TreeSet<>();
        round.onCommit(tx -> {
            SearchIndex.request(tx, stale);
            SearchIndex.forget(tx, gone);
            Participants.remove(tx, gone);
        });
        return change -> {
            if (change.touchesContent()) {
                (change.after() == null ? gone : stale).add(change.message().id());
            }
        };
    }

    public Loop loop() {
        return loop;
    }

    public Optional<String> warning(ReadTransaction tx) {
        return loop.warning()
                .or(() -> SearchIndex.failures(tx)
                        .map(failed -> "search cannot index " + failed + "; `mailweir message reindex` tries again"));
    }

    /** Has all processed mail indexed, in one statement, for a store that nobody else is using. */
    public static void requestAll(Transaction tx) {
        SearchIndex.requestAll(tx, "SELECT message_id FROM message_facts");
    }

    /** Has all mail indexed anew, and returns how much that is. Searching goes on meanwhile. */
    public long rebuild() {
        long count = 0;
        for (long last = 0; ; ) {
            long after = last;
            List<Long> page = database.read(tx -> FactTable.idsAfter(tx, after, MAILS_A_REQUEST));
            if (page.isEmpty()) {
                return count;
            }
            count += database.write(tx -> {
                SearchIndex.request(tx, Set.copyOf(page));
                return page.size();
            });
            last = page.getLast();
        }
    }

    private boolean step() throws InterruptedException {
        int mailsWanted = BATCHES_A_STEP * batchSize.mails();
        List<SearchIndex.Pending> pending = database.read(tx ->
                Inbox.holdsMoreThan(tx, BACKLOG_THAT_GOES_FIRST) ? List.of() : SearchIndex.pending(tx, mailsWanted));
        if (pending.isEmpty() || !lease.hold()) {
            return false;
        }
        if (indexOrSetAside(pending) == pending.size() && pending.size() < mailsWanted) {
            Thread.sleep(PAUSE);
        }
        return true;
    }

    /** Returns how many it has dealt with. After a failure it goes one by one, so that no mail holds up the others. */
    private int indexOrSetAside(List<SearchIndex.Pending> pending) {
        try {
            return index(pending);
        } catch (RuntimeException | VirtualMachineError e) {
            if (StoreException.isOutage(e)) {
                throw e;
            }
            return pending.size() == 1
                    ? database.write(tx -> SearchIndex.fail(tx, pending.getFirst(), FailedMail.describe(e)))
                    : pending.stream()
                            .mapToInt(each -> indexOrSetAside(List.of(each)))
                            .sum();
        }
    }

    /** Parses each batch while the one before it is written. Returns how many mails it has written, which may not be all. */
    private int index(List<SearchIndex.Pending> pending) {
        Iterator<Opened> rest = pending.stream()
                .gather(Gatherers.windowFixed(MAILS_A_READ))
                .flatMap(this::open)
                .iterator();
        int written = 0;
        IntSupplier lastCommit = () -> 0;
        long deadline = System.nanoTime() + TIME_FOR_A_STEP.toNanos();
        for (boolean goesOn = true; goesOn; ) {
            var batch = new IndexBatch(batchSize.mails());
            while (goesOn && !batch.isFull()) {
                Opened next = rest.next();
                batch.add(
                        next.pending(), next.mail() == null ? null : next.mail().get());
                goesOn = System.nanoTime() < deadline && rest.hasNext();
            }
            written += lastCommit.getAsInt();
            lastCommit = startCommit(batch);
        }
        return written + lastCommit.getAsInt();
    }

    private Stream<Opened> open(List<SearchIndex.Pending> some) {
        Map<Long, Supplier<Correspondence>> found =
                mails.open(some.stream().map(SearchIndex.Pending::id).toList());
        return some.stream().map(each -> new Opened(each, found.get(each.id())));
    }

    /** The supplier waits for the commit, and gives the number of its mails. */
    private IntSupplier startCommit(IndexBatch batch) {
        Supplier<Duration> took = database.startWrite(tx -> {
            long start = System.nanoTime();
            batch.write(tx);
            return Duration.ofNanos(System.nanoTime() - start);
        });
        return () -> {
            batchSize.learn(batch.mails(), took.get());
            return batch.mails();
        };
    }
}
