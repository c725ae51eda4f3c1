package io.mailweir.parser.notice;

import static java.util.Objects.requireNonNull;

import io.mailweir.api.Reason;
import io.mailweir.parser.wording.Match;
import io.mailweir.parser.wording.Phrase;
import io.mailweir.parser.wording.Wording;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Weighs the words of a refusal against each other and against its status code. */
final class Evidence {
    private static final Map<String, Reason> REASONS =
            Arrays.stream(Reason.values()).collect(Collectors.toUnmodifiableMap(Reason::id, reason -> reason));

    /**
     * Strength comes first, and words beat a status of the same strength. Between equals our own fault wins, because
     * to blame a living address is the worse mistake. After that, what was said first.
     */
    private static final Comparator<Phrase> WEIGHT = Comparator.comparing(Phrase::strength)
            .thenComparing(phrase -> !phrase.text().isEmpty())
            .thenComparing(phrase -> reason(phrase).blame().isOurs());

    private Evidence() {}

    static Reason reason(Phrase phrase) {
        return requireNonNull(REASONS.get(phrase.section()));
    }

    static @Nullable Phrase strongest(String text, @Nullable String status) {
        List<Match> matches = Wording.TABLE.find(text).stream()
                .filter(match -> REASONS.containsKey(match.phrase().section())
                        && match.phrase().admits(status))
                .toList();
        Phrase best = status == null ? null : Wording.TABLE.forStatus(status);
        for (Match match : matches) {
            if ((best == null || WEIGHT.compare(match.phrase(), best) > 0)
                    && matches.stream().noneMatch(match::isInside)) {
                best = match.phrase();
            }
        }
        return best;
    }
}
