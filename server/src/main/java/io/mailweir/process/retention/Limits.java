package io.mailweir.process.retention;

import static java.util.Objects.requireNonNull;

import io.mailweir.api.Kind;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.pipeline.Stubs;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How long a mailbox's mail is kept, from when it was stored. A null is for ever.
 *
 * @param attachments those of mail that came live
 * @param automatic the bytes of bounces and other automatic mail
 * @param personal the bytes of all other mail that came live
 * @param imported the bytes of mail from the past, to which no other limit applies
 */
public record Limits(
        @Nullable Duration attachments,
        @Nullable Duration automatic,
        @Nullable Duration personal,
        @Nullable Duration imported) {
    public static final Limits DEFAULT = new Limits(Duration.ofDays(30), Duration.ofDays(90), null, null);

    /** Those that are set, by their names. */
    Map<String, Duration> byName() {
        Map<String, Duration> set = new LinkedHashMap<>();
        set.compute("automatic", (_, _) -> automatic);
        set.compute("personal", (_, _) -> personal);
        set.compute("imported", (_, _) -> imported);
        set.compute("attachments", (_, _) -> attachments);
        return set;
    }

    /** How much may be left of a processed mail. */
    StoredMessage.Kept keep(Stubs.Candidate mail, Instant now) {
        Duration age = Duration.between(mail.message().storedAt(), now);
        if (isPast(mail.imported() ? imported : mail.automatic() ? automatic : personal, age)) {
            return StoredMessage.Kept.HEADER;
        }
        // A report's attachments are the report, which a better reader may want to see again.
        Kind kind = requireNonNull(mail.verdict()).kind();
        boolean isReport = kind != Kind.MESSAGE && kind != Kind.AUTO_REPLY;
        return !mail.imported() && !isReport && isPast(attachments, age)
                ? StoredMessage.Kept.TEXT
                : StoredMessage.Kept.WHOLE;
    }

    private static boolean isPast(@Nullable Duration limit, Duration age) {
        return limit != null && age.compareTo(limit) >= 0;
    }
}
