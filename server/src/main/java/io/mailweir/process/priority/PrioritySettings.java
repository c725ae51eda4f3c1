package io.mailweir.process.priority;

import static java.util.Objects.requireNonNull;

import io.mailweir.api.Mail;
import io.mailweir.core.Level;
import io.mailweir.core.mailstore.Priority;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The {@code [priority]} table.
 *
 * @param cycleLength half of how long smaller mail may overtake a mail of the largest size
 * @param usual the level before any rule
 */
public record PrioritySettings(Duration cycleLength, Level usual, Map<Level, Band> bands, List<PriorityRule> rules) {
    public static final PrioritySettings DEFAULT = new PrioritySettings(
            Duration.ofMinutes(2),
            Level.AMBER,
            Map.of(Level.RED, new Band(1, 100), Level.AMBER, new Band(101, 200), Level.GREEN, new Band(201, 300)),
            List.of());

    /** The numbers of a level. */
    public record Band(int min, int max) {}

    public Band band(Level level) {
        return requireNonNull(bands.get(level));
    }

    /** Each rule that applies changes the level, in their order. */
    public Level level(String mailbox, @Nullable String envelopeSender, Supplier<Mail> header) {
        Level level = usual;
        for (PriorityRule rule : rules) {
            level = rule.applies(mailbox, envelopeSender, header) ? rule.change(level) : level;
        }
        return level;
    }

    /** Takes the mail's size as a share of the largest that is allowed. Cycles are counted from 1970. */
    public Priority priority(Level level, Instant received, double share) {
        Band band = band(level);
        long cycle = cycleLength.toMillis();
        double half = (band.max() - band.min()) / 2.0;
        double time = half * Math.floorMod(received.toEpochMilli(), cycle) / (2.0 * cycle);
        double size = half * (share - 0.5);
        int number = Math.clamp((long) (band.min() + half + (time + size) / 2), band.min(), band.max());
        // In whole seconds, so that mail of ordinary size keeps its order.
        return new Priority(level, number, received.plusSeconds((long) (2.0 * cycle * share / 1_000)));
    }
}
