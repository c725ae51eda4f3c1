package io.mailweir.app.config;

import io.mailweir.api.Term;
import io.mailweir.core.Level;
import io.mailweir.process.Mailboxes;
import io.mailweir.process.priority.PriorityRule;
import io.mailweir.process.priority.PrioritySettings;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The keys of {@code [priority]}. */
final class PrioritySection {
    private PrioritySection() {}

    static PrioritySettings read(Section top, Mailboxes mailboxes) {
        Section section = top.section("priority", "cycle_length", "default", "red", "amber", "green", "rule");
        PrioritySettings standard = PrioritySettings.DEFAULT;
        return new PrioritySettings(
                section.get("cycle_length", Values::positiveDuration).orElse(standard.cycleLength()),
                section.get("default", text -> Term.of(Level.class, text)).orElse(standard.usual()),
                bands(section),
                section.sections("rule", "mailbox", "sender", "subject", "level").stream()
                        .map(rule -> rule(rule, mailboxes))
                        .toList());
    }

    private static Map<Level, PrioritySettings.Band> bands(Section section) {
        Map<Level, PrioritySettings.Band> bands = new EnumMap<>(Level.class);
        int taken = -1;
        for (Level level : Level.values()) {
            PrioritySettings.Band standard = PrioritySettings.DEFAULT.band(level);
            List<Integer> limits = section.list(level.id(), Values.number(0, 1_000_000_000))
                    .orElse(List.of(standard.min(), standard.max()));
            if (limits.size() != 2 || limits.getFirst() > limits.getLast()) {
                throw section.wrong(level.id(), "expected the lowest and the highest number, such as [1, 100]");
            }
            if (limits.getFirst() <= taken) {
                throw section.wrong(
                        level.id(),
                        "its band " + limits + " must begin after " + taken + ", where that of the level above ends");
            }
            taken = limits.getLast();
            bands.put(level, new PrioritySettings.Band(limits.getFirst(), taken));
        }
        return bands;
    }

    private static PriorityRule rule(Section section, Mailboxes mailboxes) {
        return new PriorityRule(
                section.filter("mailbox", mailboxes::requireName),
                section.filter("sender", text -> Values.addressPattern(text).text()),
                section.filter("subject", text -> text),
                section.required("level", text -> Term.of(PriorityRule.Effect.class, text)));
    }
}
