package io.mailweir.core.mailstore;

import java.util.stream.Stream;

/** Some of the stored mail: that of a mailbox, that imported from a folder, or both. An empty name stands for every mailbox, or for mail from anywhere. */
public record Selection(String mailbox, String folder) {
    /** The start of a query about it, in which the mail is {@code m}. */
    String fromWhere() {
        return (folder.isEmpty()
                        ? " FROM messages m WHERE "
                        : " FROM message_folders d JOIN messages m ON m.id = d.message_id WHERE d.folder = ? AND ")
                + (mailbox.isEmpty() ? "" : "m.mailbox = ? AND ");
    }

    /** The mail's id, in the table whose index gives the order. */
    String id() {
        return folder.isEmpty() ? "m.id" : "d.message_id";
    }

    Object[] arguments(Object... more) {
        return Stream.concat(Stream.of(folder, mailbox).filter(name -> !name.isEmpty()), Stream.of(more))
                .toArray();
    }
}
