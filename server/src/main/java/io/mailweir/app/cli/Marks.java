package io.mailweir.app.cli;

import io.mailweir.api.Mail;
import java.util.regex.Pattern;

/** What a mail program has noted of a mail, in its Maildir name or in its header. */
record Marks(boolean seen, boolean deleted) {
    private static final Pattern MAILDIR_FLAGS = Pattern.compile("[:;!]2,([A-Za-z]*+)$");
    private static final int MOZILLA_READ = 0x1;
    private static final int MOZILLA_EXPUNGED = 0x8;
    private static final int MOZILLA_IMAP_DELETED = 0x20_0000;

    static Marks of(String source, Mail mail) {
        var name = MAILDIR_FLAGS.matcher(source);
        String flags = name.find() ? name.group(1) : "";
        return new Marks(
                flags.contains("S") || has(mail, "status", "O?RO?") || hasBit(mail, "x-mozilla-status", MOZILLA_READ),
                flags.contains("T")
                        || has(mail, "x-status", "[AFT]*D[AFT]*")
                        || hasBit(mail, "x-mozilla-status", MOZILLA_EXPUNGED)
                        || hasBit(mail, "x-mozilla-status2", MOZILLA_IMAP_DELETED));
    }

    private static boolean has(Mail mail, String field, String letters) {
        return mail.headers(field).stream().anyMatch(value -> value.matches(letters));
    }

    /** Thunderbird puts its field on top. A further one came with the mail. */
    private static boolean hasBit(Mail mail, String field, int bit) {
        return mail.headers(field).stream()
                .limit(1)
                .anyMatch(value -> value.matches("\\p{XDigit}{1,8}") && (Long.parseLong(value, 16) & bit) != 0);
    }
}
