package io.mailweir.process.priority;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Mail;
import io.mailweir.api.Term;
import io.mailweir.core.Level;
import io.mailweir.core.Texts;
import io.mailweir.process.Address;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One {@code [[priority.rule]]}. It applies where each of its lists has a match. An empty list matches every mail.
 *
 * @param senders patterns for the From address or the envelope's sender, in which {@code *} stands for any text
 */
public record PriorityRule(List<String> mailboxes, List<String> senders, List<String> subjects, Effect level) {
    /** What it makes of the level that the rules before it have given. */
    public enum Effect implements Term {
        RED,
        AMBER,
        GREEN,
        HIGHER,
        LOWER
    }

    /** The header is asked for only where a rule needs it. */
    boolean applies(String mailbox, @Nullable String envelopeSender, Supplier<Mail> header) {
        return (mailboxes.isEmpty() || mailboxes.contains(mailbox))
                && (senders.isEmpty()
                        || isFrom(envelopeSender)
                        || isFrom(header.get().from()))
                && (subjects.isEmpty() || matches(subjects, header.get().subject()));
    }

    Level change(Level before) {
        return switch (level) {
            case RED -> Level.RED;
            case AMBER -> Level.AMBER;
            case GREEN -> Level.GREEN;
            case HIGHER -> before == Level.GREEN ? Level.AMBER : Level.RED;
            case LOWER -> before == Level.RED ? Level.AMBER : Level.GREEN;
        };
    }

    private boolean isFrom(@Nullable String sender) {
        return sender != null && matches(senders, Address.of(sender).text());
    }

    private static boolean matches(List<String> patterns, @Nullable String text) {
        return patterns.stream().anyMatch(pattern -> Texts.matchesGlob(pattern, requireNonNullElse(text, "")));
    }
}
