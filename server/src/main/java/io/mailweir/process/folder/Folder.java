package io.mailweir.process.folder;

import io.mailweir.api.Kind;
import io.mailweir.api.Term;
import io.mailweir.process.facts.Shelf;
import java.util.Optional;
import java.util.stream.Stream;

/** A view of the facts. Each processed mail is in exactly one. */
public enum Folder implements Term {
    INBOX("INBOX"),
    BOUNCES("Bounces"),
    COMPLAINTS("Complaints"),
    AUTO_REPLIES("Auto-replies"),
    BULK("Bulk"),
    ARCHIVE("Archive"),
    TRASH("Trash");

    private final String title;

    Folder(String title) {
        this.title = title;
    }

    public static Folder of(Kind kind, boolean bulk, Shelf shelf) {
        return switch (shelf) {
            case ARCHIVE -> ARCHIVE;
            case TRASH -> TRASH;
            case NONE ->
                switch (kind) {
                    case BOUNCE, DELAY -> BOUNCES;
                    case COMPLAINT -> COMPLAINTS;
                    case AUTO_REPLY, DELIVERED -> AUTO_REPLIES;
                    case MESSAGE -> bulk ? BULK : INBOX;
                };
        };
    }

    public static Optional<Folder> named(String title) {
        return Stream.of(values())
                .filter(folder -> folder.title.equalsIgnoreCase(title))
                .findAny();
    }

    public String title() {
        return title;
    }

    public Shelf shelf() {
        return this == ARCHIVE ? Shelf.ARCHIVE : this == TRASH ? Shelf.TRASH : Shelf.NONE;
    }
}
