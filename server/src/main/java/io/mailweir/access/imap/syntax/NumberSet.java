package io.mailweir.access.imap.syntax;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;

/** Sequence numbers or UIDs as a command gives them, in which 0 stands for the highest. */
public record NumberSet(List<Range> ranges) {
    /** Both ends belong to it. */
    public record Range(long first, long last) {}

    static NumberSet read(Input in) {
        List<Range> ranges = new ArrayList<>();
        do {
            long first = end(in);
            ranges.add(new Range(first, in.takes(":") ? end(in) : first));
        } while (in.takes(","));
        return new NumberSet(ranges);
    }

    private static long end(Input in) {
        if (in.takes("*")) {
            return 0;
        }
        long number = in.number();
        if (number == 0) {
            throw new Input.Malformed("Messages are numbered from 1");
        }
        return number;
    }

    /** In order, and apart from each other. */
    public List<Range> resolve(long highest) {
        List<Range> sorted = ranges.stream()
                .map(range -> {
                    long one = range.first() == 0 ? highest : range.first();
                    long other = range.last() == 0 ? highest : range.last();
                    return new Range(Math.min(one, other), Math.max(one, other));
                })
                .sorted(Comparator.comparingLong(Range::first))
                .toList();
        List<Range> apart = new ArrayList<>();
        for (Range next : sorted) {
            Range before = !apart.isEmpty() && apart.getLast().last() >= next.first() - 1 ? apart.removeLast() : next;
            apart.add(new Range(before.first(), Math.max(before.last(), next.last())));
        }
        return apart;
    }

    /** Writes numbers in their order, with a range for each run. */
    public static String write(List<Long> numbers) {
        var text = new StringJoiner(",");
        for (int first = 0, last = 0; first < numbers.size(); first = ++last) {
            while (last + 1 < numbers.size() && numbers.get(last + 1) == numbers.get(last) + 1) {
                last++;
            }
            text.add(numbers.get(first) + (last == first ? "" : ":" + numbers.get(last)));
        }
        return text.toString();
    }
}
