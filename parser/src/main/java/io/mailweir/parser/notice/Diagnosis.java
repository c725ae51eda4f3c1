package io.mailweir.parser.notice;

import io.mailweir.api.Reason;
import io.mailweir.api.Recipient;
import io.mailweir.parser.wording.Phrase;
import io.mailweir.parser.wording.Strength;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The codes and words of one refusal, and the reason that they add up to. */
public record Diagnosis(
        @Nullable String status,
        @Nullable Integer smtpCode,
        Reason reason,
        @Nullable String text,
        @Nullable String rule) {
    private static final int MAX_TEXT_CHARS = 2_000;

    /** RFC 4954 section 6: these replies are about our sign-in, whatever their text. */
    private static final Set<Integer> LOGIN_CODES = Set.of(530, 534, 535, 538);

    /** Reads a refusal whose reply code is known. */
    public static Diagnosis of(int smtpCode, String text) {
        return weigh(null, smtpCode, oneLine(text));
    }

    /** Reads a refusal beside the status that a report gives it. */
    static Diagnosis of(@Nullable String statusField, String text) {
        String line = oneLine(text);
        return weigh(statusField == null ? null : Codes.status(statusField), Codes.reply(line), line);
    }

    public Recipient about(@Nullable String address, @Nullable String finalAddress) {
        return new Recipient(address, finalAddress, status, smtpCode, reason, text, rule);
    }

    private static Diagnosis weigh(@Nullable String reported, @Nullable Integer smtpCode, String text) {
        String status = Codes.moreExact(reported, Codes.status(text));
        Phrase best = Evidence.strongest(text, status);
        Reason reason = best == null ? Reason.UNKNOWN : Evidence.reason(best);
        String rule = best == null
                ? null
                : best.text().isEmpty()
                        ? "status " + status
                        : "wording: " + best.text().strip();
        if ((best == null || best.strength() == Strength.HINT) && smtpCode != null && LOGIN_CODES.contains(smtpCode)) {
            reason = Reason.LOGIN_FAILED;
            rule = "reply code " + smtpCode;
        }
        return new Diagnosis(status, smtpCode, reason, text.isEmpty() ? null : text, rule);
    }

    private static String oneLine(String text) {
        var line = new StringBuilder();
        for (int i = 0; i < text.length() && line.length() < MAX_TEXT_CHARS; i++) {
            char c = text.charAt(i);
            if (c > ' ') {
                line.append(c);
            } else if (!line.isEmpty() && line.charAt(line.length() - 1) != ' ') {
                line.append(' ');
            }
        }
        return line.toString().strip();
    }
}
