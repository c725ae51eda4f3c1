package io.mailweir.core.derive;

import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Transaction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Who has read what, and what has changed in this round. A change that has readers becomes a {@link Walks walk}. */
public final class Dependencies implements Round.Overlay {
    private record Read(Source source, long reader) {}

    private final Map<Read, Boolean> reads = new LinkedHashMap<>();
    private final Map<Source, Origin> changes = new LinkedHashMap<>();
    private final Set<Source> changedSinceRead = new HashSet<>();
    private final List<Walks.Progress> progress = new ArrayList<>();

    private Dependencies() {}

    public static Dependencies of(Round round) {
        return round.overlay(Dependencies.class, Dependencies::new);
    }

    /** Replaces an entity's reads. */
    public void record(long entity, Bundle before, Bundle after) {
        Set<Source> old = before.indexedReads();
        for (Source source : after.indexedReads()) {
            if (!old.remove(source)) {
                reads.put(new Read(source, entity), true);
            }
        }
        old.forEach(source -> reads.put(new Read(source, entity), false));
    }

    public void changed(Source source, Origin origin) {
        changedSinceRead.add(source);
        changes.merge(source, origin, (first, second) -> second == Origin.LIVE ? second : first);
    }

    /** What has changed since the heavy steps of this round have read the store. */
    public Set<Source> changed() {
        return changedSinceRead;
    }

    /** What this round itself has changed. */
    Set<Source> ownChanges() {
        return changes.keySet();
    }

    /** For a round whose heavy steps ran before the round that made these changes was committed. */
    void inherit(Set<Source> earlierChanges) {
        changedSinceRead.addAll(earlierChanges);
    }

    void note(Walks.Progress step) {
        progress.add(step);
    }

    /** The reads go first, so that a change also finds those that were made earlier in its own round. */
    @Override
    public void write(Transaction tx) {
        Map<Boolean, List<Read>> byPresence = reads.keySet().stream().collect(Collectors.partitioningBy(reads::get));
        byPresence.forEach((present, some) -> tx.updateEach(
                present
                        ? "INSERT INTO reads (source, reader) VALUES (?, ?) ON CONFLICT DO NOTHING"
                        : "DELETE FROM reads WHERE source = ? AND reader = ?",
                some,
                read -> Transaction.values(read.source().toString(), read.reader())));
        progress.forEach(step -> Walks.advance(tx, step));
        Set<Source> read = new HashSet<>(tx.listIn(
                "SELECT DISTINCT source FROM reads WHERE source IN (?)",
                row -> Source.parse(row.text("source")),
                changes.keySet().stream()
                        .filter(Source::isIndexed)
                        .map(Source::toString)
                        .toList()));
        changes.forEach((source, origin) -> {
            if (!source.isIndexed() || read.contains(source)) {
                Walks.begin(tx, source, origin);
            }
        });
    }

    static List<Long> readers(ReadTransaction tx, Source source, long after, int limit) {
        return tx.list(
                "SELECT reader FROM reads WHERE source = ? AND reader > ? ORDER BY reader LIMIT ?",
                row -> row.number("reader"),
                source.toString(),
                after,
                limit);
    }
}
