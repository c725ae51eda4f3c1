package io.mailweir.intake.imap;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.Failure;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.eclipse.angus.mail.imap.protocol.ListInfo;
import org.eclipse.angus.mail.imap.protocol.Namespaces;
import org.eclipse.angus.mail.imap.protocol.UIDSet;

/** The folder that finished mail goes to, under the server's own name for it. */
record ProcessedFolder(ImapConnection connection, String name) {
    /** RFC 4315 section 3. */
    private static final Pattern COPYUID = Pattern.compile("\\[COPYUID (\\d{1,10}) ([\\d:,]++) ([\\d:,]++)]");

    /** "Trash" is whichever folder the server marks so (RFC 6154). */
    static ProcessedFolder findOrCreate(ImapConnection connection, ImapLocation location) {
        String wanted = requireNonNull(location.processedFolder());
        List<ListInfo> folders = connection.folders();
        char separator = folders.isEmpty() || folders.getFirst().separator == 0 ? '/' : folders.getFirst().separator;
        String full = inOurNamespace(connection, wanted.replace('/', separator));
        String name = folders.stream()
                .filter(folder -> wanted.equalsIgnoreCase("Trash")
                        && List.of(folder.attrs).contains("\\Trash"))
                .map(folder -> folder.name)
                .findFirst()
                .or(() -> ImapConnection.named(folders, List.of(wanted, full)))
                .orElseGet(() -> create(connection, full));
        if (name.equalsIgnoreCase(location.folder())) {
            throw new Failure("processed_folder is the source's own folder, " + name + "; name another");
        }
        return new ProcessedFolder(connection, name);
    }

    /** Some servers keep every folder below {@code INBOX.} (RFC 2342). */
    private static String inOurNamespace(ImapConnection connection, String name) {
        var prefix = new StringBuilder();
        if (connection.has("NAMESPACE")) {
            connection.run("name its namespaces", wire -> {
                Namespaces.Namespace[] personal = wire.namespace().personal;
                prefix.append(personal == null || personal.length == 0 ? "" : personal[0].prefix);
            });
        }
        return name.startsWith(prefix.toString()) ? name : prefix + name;
    }

    private static String create(ImapConnection connection, String name) {
        connection.run("create the folder " + name, wire -> {
            wire.create(name);
            wire.subscribe(name); // or mail programs would not show it
        });
        return name;
    }

    /**
     * Moves mail here, and returns the new UIDs that the server tells. Where it can neither MOVE nor expunge by UID, the
     * originals stay behind as deleted: a plain EXPUNGE would also remove what others have marked.
     */
    Map<Long, Uid> receive(Collection<Long> uids) {
        Map<Long, Uid> places = new HashMap<>();
        boolean canMove = connection.has("MOVE");
        connection.command(
                "move mail to " + name, (canMove ? "UID MOVE " : "UID COPY ") + Uid.set(uids), name, answer -> {
                    Matcher copied = COPYUID.matcher(answer.isOK() ? answer.toString() : "");
                    if (copied.find()) {
                        long[] from = UIDSet.toArray(UIDSet.parseUIDSets(copied.group(2)));
                        long[] to = UIDSet.toArray(UIDSet.parseUIDSets(copied.group(3)));
                        IntStream.range(0, Math.min(from.length, to.length))
                                .forEach(i ->
                                        places.put(from[i], new Uid(Long.parseLong(copied.group(1)), to[i], name)));
                    }
                });
        if (!canMove) {
            connection.addFlag(uids, "\\Deleted");
            if (connection.has("UIDPLUS")) {
                connection.command("remove moved mail", "UID EXPUNGE " + Uid.set(uids), null, _ -> {});
            }
        }
        return places;
    }
}
