package io.mailweir.access.imap;

import io.mailweir.access.imap.syntax.Input;
import io.mailweir.access.imap.syntax.Output;
import io.mailweir.access.imap.syntax.Request;
import io.mailweir.core.Texts;
import io.mailweir.process.folder.Folder;
import io.mailweir.process.folder.Place;
import java.io.IOException;
import java.util.List;
import java.util.StringJoiner;

/** Answers the commands about folders, which are the same for every mailbox. */
record FolderList(Backend backend, Output out) {
    static Folder find(String name) {
        return Folder.named(name)
                .orElseThrow(() -> new Refusal(
                        "NONEXISTENT", "There is no such folder; the folders are fixed views of what mail is"));
    }

    void list(Request.ListFolders request) throws IOException {
        if (request.patterns().equals(List.of(""))) {
            out.line("* " + request.verb() + " (\\Noselect) \"/\" \"\"");
            return;
        }
        for (Folder folder : Folder.values()) {
            String use = switch (folder) {
                case ARCHIVE -> " \\Archive";
                case TRASH -> " \\Trash";
                // Bulk is not \Junk: a client's spam filter would move mail there, and so mark its senders.
                case INBOX, BOUNCES, COMPLAINTS, AUTO_REPLIES, BULK -> "";
            };
            boolean fits = request.patterns().stream()
                    .map(pattern -> request.reference() + pattern)
                    .anyMatch(pattern ->
                            !pattern.contains("?") && Texts.matchesGlob(pattern.replace('%', '*'), folder.title()));
            if (fits && !(request.specialOnly() && use.isEmpty())) {
                out.line("* " + request.verb() + " (\\Noinferiors" + use + ") \"/\" " + folder.title());
            }
        }
    }

    void status(Place place, List<String> items) throws IOException {
        Place.State state = backend.read(place::state);
        var answer = new StringJoiner(" ", "(", ")");
        for (String item : items) {
            answer.add(item + " "
                    + switch (item) {
                        case "MESSAGES" -> state.total();
                        case "RECENT" -> 0L;
                        case "UIDNEXT" -> state.nextUid();
                        case "UIDVALIDITY" -> backend.read(Place::uidValidity);
                        case "UNSEEN" -> state.unseen();
                        default -> throw new Input.Malformed("Unknown item");
                    });
        }
        out.line("* STATUS " + place.folder().title() + " " + answer);
    }

    /** Every folder is subscribed to already. */
    static void manage(Request.Manage request) {
        if (request.verb().equals("CREATE") && Folder.named(request.folder()).isPresent()) {
            throw new Refusal("ALREADYEXISTS", "That folder exists");
        }
        if (!request.verb().equals("SUBSCRIBE")) {
            throw new Refusal("CANNOT", "The folders are fixed views of what mail is");
        }
        find(request.folder());
    }
}
