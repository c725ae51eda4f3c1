package io.mailweir.intake.imap;

import java.util.Collection;
import org.apache.commons.lang3.StringUtils;
import org.eclipse.angus.mail.imap.protocol.UIDSet;

/**
 * What names a mail for good, written {@code VALIDITY:UID}, and with {@code :FOLDER} once it has been moved. The UID has
 * leading zeros, so that keys sort in the order of arrival.
 */
record Uid(long validity, long number, String folder) {
    Uid(long validity, long number) {
        this(validity, number, "");
    }

    static Uid parse(String text) {
        String[] parts = text.split(":", 3);
        return new Uid(Long.parseLong(parts[0]), Long.parseLong(parts[1]), parts.length == 3 ? parts[2] : "");
    }

    /** As a command names them, such as {@code 1:4,7}. */
    static String set(Collection<Long> numbers) {
        return UIDSet.toString(UIDSet.createUIDSets(
                numbers.stream().mapToLong(Long::longValue).sorted().toArray()));
    }

    @Override
    public String toString() {
        return validity + ":" + StringUtils.leftPad(String.valueOf(number), 10, '0')
                + (folder.isEmpty() ? "" : ":" + folder);
    }
}
