package io.mailweir.access.imap.syntax;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** One thing that FETCH asks for (RFC 3501 section 6.4.5). */
public sealed interface FetchItem {
    int MAX_ITEMS = 100;

    /** The items that are named by one word. */
    enum Simple implements FetchItem {
        UID,
        FLAGS,
        INTERNALDATE,
        SIZE,
        ENVELOPE,
        BODY,
        BODYSTRUCTURE
    }

    /** Which bytes of a part are meant. */
    enum Piece {
        WHOLE,
        HEADER,
        FIELDS,
        OTHER_FIELDS,
        TEXT,
        MIME
    }

    /**
     * Some bytes of the mail.
     *
     * @param label what the answer calls it
     * @param fields names in upper case
     */
    record Section(
            String label, boolean peeks, List<Long> path, Piece piece, Set<String> fields, long offset, long maxLength)
            implements FetchItem {
        private static Section old(String label, boolean peeks, Piece piece) {
            return new Section(label, peeks, List.of(), piece, Set.of(), 0, Long.MAX_VALUE);
        }
    }

    static List<FetchItem> readAll(Input in) throws IOException {
        List<FetchItem> items = (in.sees('(') ? in.list(() -> read(in)) : List.of(read(in)))
                .stream().flatMap(List::stream).distinct().toList();
        if (items.isEmpty() || items.size() > MAX_ITEMS) {
            throw new Input.Malformed("Ask for 1 to " + MAX_ITEMS + " items");
        }
        return items;
    }

    private static List<FetchItem> read(Input in) throws IOException {
        String name = in.keyword();
        if (in.takes("[")) {
            if (!name.equals("BODY") && !name.equals("BODY.PEEK")) {
                throw new Input.Malformed("Only BODY has sections");
            }
            return List.of(section(in, !name.equals("BODY")));
        }
        return switch (name) {
            case "UID", "FLAGS", "INTERNALDATE", "ENVELOPE", "BODY", "BODYSTRUCTURE" -> List.of(Simple.valueOf(name));
            case "RFC822.SIZE" -> List.of(Simple.SIZE);
            case "RFC822" -> List.of(Section.old(name, false, Piece.WHOLE));
            case "RFC822.HEADER" -> List.of(Section.old(name, true, Piece.HEADER));
            case "RFC822.TEXT" -> List.of(Section.old(name, false, Piece.TEXT));
            case "FAST" -> List.of(Simple.FLAGS, Simple.INTERNALDATE, Simple.SIZE);
            case "ALL" -> List.of(Simple.FLAGS, Simple.INTERNALDATE, Simple.SIZE, Simple.ENVELOPE);
            case "FULL" -> List.of(Simple.FLAGS, Simple.INTERNALDATE, Simple.SIZE, Simple.ENVELOPE, Simple.BODY);
            default -> throw new Input.Malformed("Unknown item");
        };
    }

    private static Section section(Input in, boolean peeks) throws IOException {
        List<Long> path = new ArrayList<>();
        boolean goesOn = true;
        while (goesOn && in.seesAny("123456789")) {
            path.add(in.number());
            goesOn = in.takes(".");
        }
        String word = !goesOn || (path.isEmpty() && in.sees(']')) ? "" : in.keyword();
        Piece piece = switch (word) {
            case "" -> Piece.WHOLE;
            case "HEADER" -> Piece.HEADER;
            case "HEADER.FIELDS" -> Piece.FIELDS;
            case "HEADER.FIELDS.NOT" -> Piece.OTHER_FIELDS;
            case "TEXT" -> Piece.TEXT;
            case "MIME" -> Piece.MIME;
            default -> throw new Input.Malformed("Unknown section");
        };
        List<String> fields =
                word.startsWith("HEADER.") ? in.space().list(() -> in.string().toUpperCase(Locale.ROOT)) : List.of();
        if ((piece == Piece.MIME && path.isEmpty())
                || !fields.stream().allMatch(field -> field.matches("[!-~&&[^\"\\\\(){\\]]]+"))) {
            throw new Input.Malformed("Unknown section");
        }
        String label = "BODY["
                + Stream.concat(
                                path.stream().map(String::valueOf),
                                Stream.of(word).filter(each -> !each.isEmpty()))
                        .collect(joining("."))
                + (word.startsWith("HEADER.") ? " (" + String.join(" ", fields) + ")]" : "]");
        if (!in.expect("]").takes("<")) {
            return new Section(label, peeks, path, piece, Set.copyOf(fields), 0, Long.MAX_VALUE);
        }
        long offset = in.number();
        long length = in.expect(".").number();
        in.expect(">");
        return new Section(label + "<" + offset + ">", peeks, path, piece, Set.copyOf(fields), offset, length);
    }
}
