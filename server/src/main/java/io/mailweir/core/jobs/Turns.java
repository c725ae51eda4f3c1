package io.mailweir.core.jobs;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Chooses among the lanes of a queue: the first that has work, but now and then a later one, so that none starves. */
final class Turns {
    static final int ONE_IN = 8;

    private long turn;

    /** Takes up to {@code limit} items off the lanes, which are given most urgent first. */
    <T> List<T> choose(List<List<T>> lanes, int limit) {
        List<Iterator<T>> waiting =
                new ArrayList<>(lanes.stream().map(List::iterator).toList());
        List<T> chosen = new ArrayList<>();
        while (chosen.size() < limit) {
            waiting.removeIf(lane -> !lane.hasNext());
            if (waiting.isEmpty()) {
                break;
            }
            boolean lent = waiting.size() > 1 && ++turn % ONE_IN == 0;
            chosen.add(waiting.get(lent ? 1 + (int) (turn / ONE_IN % (waiting.size() - 1)) : 0)
                    .next());
        }
        return chosen;
    }
}
