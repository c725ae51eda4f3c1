package io.mailweir.access.imap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import io.mailweir.access.imap.mime.Descriptions;
import io.mailweir.access.imap.mime.Fields;
import io.mailweir.access.imap.mime.Part;
import io.mailweir.access.imap.syntax.FetchItem;
import io.mailweir.access.imap.syntax.Output;
import io.mailweir.access.imap.syntax.Request;
import io.mailweir.core.Failure;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.core.threads.Pace;
import io.mailweir.process.facts.Flags;
import io.mailweir.process.folder.PlacedMail;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.eclipse.angus.mail.imap.protocol.BODY;
import org.eclipse.angus.mail.imap.protocol.FLAGS;
import org.eclipse.angus.mail.imap.protocol.INTERNALDATE;
import org.eclipse.angus.mail.imap.protocol.UID;

/** Answers FETCH. A mail's bytes go from the store to the socket a chunk at a time. */
record Fetching(Backend backend, SelectedFolder folder, Output out) {
    /** The mail vanished, or the store failed, in the middle of an answer. */
    static final class BrokenOff extends IOException {
        BrokenOff(Failure cause) {
            super(cause);
        }
    }

    void run(Request.Fetch request) throws IOException, InterruptedException {
        boolean marksSeen = !folder.isReadOnly()
                && request.items().stream()
                        .anyMatch(item -> item instanceof FetchItem.Section section && !section.peeks());
        var pace = new Pace();
        folder.forEachPage(request.choice(), page -> {
            List<StoredMessage> unseen = page.stream()
                    .filter(mail -> marksSeen && !mail.flags().has(Flags.Flag.SEEN))
                    .map(PlacedMail::message)
                    .toList();
            backend.flag(unseen, List.of(Flags.Flag.SEEN), List.of(), null);
            for (PlacedMail mail : unseen.isEmpty()
                    ? page
                    : folder.find(page.stream().map(PlacedMail::uid).toList())) {
                Set<FetchItem> items = new LinkedHashSet<>();
                if (request.choice().byUid()) {
                    items.add(FetchItem.Simple.UID);
                }
                if (unseen.stream().anyMatch(each -> each.id() == mail.message().id())) {
                    items.add(FetchItem.Simple.FLAGS);
                    folder.knows(mail.uid(), mail.flags().set());
                }
                items.addAll(request.items());
                answer(mail, items);
                pace.step();
            }
        });
    }

    private void answer(PlacedMail mail, Set<FetchItem> items) throws IOException {
        Content content = folder.content(mail.message());
        String before = "* " + folder.uids().upTo(mail.uid()) + " FETCH (";
        try {
            for (FetchItem item : items) {
                out.text(before);
                before = " ";
                switch (item) {
                    case FetchItem.Simple simple -> out.text(simple(simple, mail, content));
                    case FetchItem.Section section -> section(section, content);
                }
            }
        } catch (Failure e) {
            throw new BrokenOff(e);
        }
        out.line(")");
    }

    private static String simple(FetchItem.Simple item, PlacedMail mail, Content content) throws IOException {
        return switch (item) {
            case UID -> "UID " + mail.uid();
            case FLAGS -> "FLAGS " + FlagNames.write(mail.flags().set());
            case INTERNALDATE ->
                "INTERNALDATE " + Output.dateTime(mail.message().receivedAt());
            case SIZE -> "RFC822.SIZE " + content.size();
            case ENVELOPE ->
                "ENVELOPE " + Descriptions.envelope(content.header().fields());
            case BODY -> "BODY " + Descriptions.structure(content.whole(), false);
            case BODYSTRUCTURE -> "BODYSTRUCTURE " + Descriptions.structure(content.whole(), true);
        };
    }

    private void section(FetchItem.Section section, Content content) throws IOException {
        out.text(section.label() + " ");
        FetchItem.Piece piece = section.piece();
        if (section.path().isEmpty() && piece == FetchItem.Piece.WHOLE) {
            send(section, content, 0, content.size());
            return;
        }
        boolean ofMail = piece != FetchItem.Piece.WHOLE && piece != FetchItem.Piece.MIME;
        Part part = section.path().isEmpty()
                ? content.header()
                : content.whole()
                        .find(section.path())
                        .filter(found -> !ofMail || found.isMail())
                        .map(found -> ofMail ? found.children().getFirst() : found)
                        .orElse(null);
        if (part == null) {
            out.literal(InputStream.nullInputStream(), 0);
            return;
        }
        switch (piece) {
            case WHOLE, TEXT -> send(section, content, part.bodyStart(), part.end());
            case HEADER, MIME -> send(section, content, part.start(), part.bodyStart());
            case FIELDS, OTHER_FIELDS -> {
                byte[] chosen = part.fields().all().stream()
                        .filter(field -> section.fields().contains(field.name()) == (piece == FetchItem.Piece.FIELDS))
                        .map(Fields.Field::text)
                        .collect(joining("", "", "\r\n"))
                        .getBytes(ISO_8859_1);
                int from = (int) Math.min(section.offset(), chosen.length);
                out.literal(
                        new ByteArrayInputStream(chosen, from, chosen.length - from),
                        Math.min(section.maxLength(), chosen.length - from));
            }
        }
    }

    private void send(FetchItem.Section section, Content content, long start, long end) throws IOException {
        long from = Math.min(start + section.offset(), end);
        out.literal(content.from(from), Math.min(section.maxLength(), end - from));
    }
}
