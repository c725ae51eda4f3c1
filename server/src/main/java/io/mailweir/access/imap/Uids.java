package io.mailweir.access.imap;

import io.mailweir.access.imap.syntax.NumberSet;
import io.mailweir.access.imap.syntax.Request;
import java.util.Arrays;
import java.util.List;

/** A folder's UIDs in order, kept as runs so that a session on a large folder takes little memory. It never changes. */
final class Uids {
    static final Uids NONE = new Uids(new long[0], new int[] {0});

    /** Each run's first UID. */
    private final long[] firsts;

    /** How many UIDs come before each run, and at last how many there are. */
    private final int[] counts;

    private Uids(long[] firsts, int[] counts) {
        this.firsts = firsts;
        this.counts = counts;
    }

    /** These, and higher ones in order. */
    Uids with(long[] more) {
        long[] newFirsts = Arrays.copyOf(firsts, firsts.length + more.length);
        int[] newCounts = Arrays.copyOf(counts, counts.length + more.length);
        int runs = firsts.length;
        long last = highest();
        for (long uid : more) {
            if (runs == 0 || uid != last + 1) {
                newFirsts[runs++] = uid;
                newCounts[runs] = newCounts[runs - 1];
            }
            newCounts[runs]++;
            last = uid;
        }
        return new Uids(Arrays.copyOf(newFirsts, runs), Arrays.copyOf(newCounts, runs + 1));
    }

    int size() {
        return counts[firsts.length];
    }

    long highest() {
        return size() == 0 ? 0 : at(size());
    }

    /** By sequence number, from 1. */
    long at(long number) {
        int found = Arrays.binarySearch(counts, (int) number - 1);
        int run = found >= 0 ? found : -found - 2;
        return firsts[run] + number - 1 - counts[run];
    }

    /** How many are no higher than a UID. For one that is here, that is its sequence number. */
    int upTo(long uid) {
        int found = Arrays.binarySearch(firsts, uid);
        int run = found >= 0 ? found : -found - 2;
        return run < 0 ? 0 : (int) Math.min(counts[run + 1], counts[run] + uid - firsts[run] + 1);
    }

    boolean has(long uid) {
        return upTo(uid) > upTo(uid - 1);
    }

    /** The ranges of sequence numbers that a command means. */
    List<NumberSet.Range> numbers(Request.Choice choice) {
        return choice.numbers().resolve(choice.byUid() ? highest() : size()).stream()
                .map(range -> choice.byUid()
                        ? new NumberSet.Range(upTo(range.first() - 1) + 1L, upTo(range.last()))
                        : new NumberSet.Range(Math.max(1, range.first()), Math.min(size(), range.last())))
                .filter(range -> range.first() <= range.last())
                .toList();
    }
}
