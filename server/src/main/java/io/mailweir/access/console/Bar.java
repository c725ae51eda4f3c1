package io.mailweir.access.console;

import java.util.ArrayList;
import java.util.List;

/** One bar of a chart, in parts that each lead to the mail behind them. Lengths are in percent of the chart's longest. */
public record Bar(String label, String link, long total, List<Part> parts) {
    /** One segment of the bar. Its tone is the CSS class that colours it. */
    public record Part(String tone, String label, String link, long count, double start, double length) {}

    /** What a part stands for. */
    record Count(String tone, String label, String link, long count) {}

    static Bar of(String label, String link, long longest, List<Count> counts) {
        List<Part> parts = new ArrayList<>();
        long total = 0;
        for (Count each : counts) {
            if (each.count() > 0) {
                parts.add(new Part(
                        each.tone(),
                        each.label(),
                        each.link(),
                        each.count(),
                        percent(total, longest),
                        percent(each.count(), longest)));
            }
            total += each.count();
        }
        return new Bar(label, link, total, parts);
    }

    private static double percent(long count, long longest) {
        return Math.round(10_000.0 * count / Math.max(1, longest)) / 100.0;
    }
}
