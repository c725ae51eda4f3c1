package io.mailweir.intake.imap;

import io.mailweir.intake.source.Folder;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.angus.mail.imap.protocol.ListInfo;

/** Finds out which mail still lies where it was last seen. It opens other folders, and changes nothing. */
record KeptMail(ImapConnection connection, String ourFolder) {
    Set<String> among(List<Folder.Ref> mails) {
        Map<String, List<Folder.Ref>> byFolder = mails.stream().collect(Collectors.groupingBy(this::folderOf));
        Set<String> kept = new HashSet<>();
        for (ListInfo folder : connection.folders()) {
            List<Folder.Ref> there = byFolder.get(folder.name.equalsIgnoreCase("INBOX") ? "INBOX" : folder.name);
            if (there != null && folder.canOpen && !isTrash(folder)) {
                kept.addAll(in(folder.name, there));
            }
        }
        return kept;
    }

    private String folderOf(Folder.Ref mail) {
        String movedTo = Uid.parse(mail.place()).folder();
        return movedTo.isEmpty() ? ourFolder : movedTo;
    }

    /** RFC 6154 section 2. */
    private static boolean isTrash(ListInfo folder) {
        return Folder.isNamedAsTrash(folder.name)
                || Stream.of(folder.attrs).anyMatch(use -> use.matches("(?i)\\\\(?:Trash|Junk)"));
    }

    private List<String> in(String folder, List<Folder.Ref> mails) {
        long validity = connection.select(folder, true);
        Set<Long> found = connection.search(
                "UNDELETED",
                mails.stream()
                        .map(mail -> Uid.parse(mail.place()).number())
                        .distinct()
                        .toList());
        return mails.stream()
                .filter(mail -> {
                    Uid uid = Uid.parse(mail.place());
                    return uid.validity() == validity && found.contains(uid.number());
                })
                .map(Folder.Ref::key)
                .toList();
    }
}
