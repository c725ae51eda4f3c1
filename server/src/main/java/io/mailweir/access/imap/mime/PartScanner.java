package io.mailweir.access.imap.mime;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Finds the parts of a mail with CRLF line ends, in one pass that keeps only their headers. */
public final class PartScanner {
    private static final int MAX_DEPTH = 50;
    private static final int MAX_PARTS = 2_000;
    private static final int MAX_HEADER_BYTES_IN_ALL = 2 << 20;
    private static final int MAX_BOUNDARY_LINE = 256;
    private static final Parameterised PLAIN = new Parameterised("text/plain", List.of());
    private static final Parameterised MAIL = new Parameterised("message/rfc822", List.of());

    private final InputStream in;
    private final List<String> boundaries = new ArrayList<>();
    private final StringBuilder line = new StringBuilder();
    private int headerRoom = MAX_HEADER_BYTES_IN_ALL;
    private int parts;

    /** Where the line that has been read and not yet taken begins, and how many line ends lie before it. */
    private long position;

    private long linesBefore;
    private long length;
    private boolean isEnded;

    /** The place in {@link #boundaries} of the one that this line is, or -1. */
    private int boundary = -1;

    private long afterClosing = -1;

    private PartScanner(InputStream in) {
        this.in = in;
    }

    public static Part scan(InputStream mail) throws IOException {
        var scanner = new PartScanner(mail);
        scanner.next(true);
        return scanner.part(0, PLAIN);
    }

    /** Reads no further than the header, and so finds no children. */
    public static Part scanHeader(InputStream mail, long size) throws IOException {
        var scanner = new PartScanner(mail);
        scanner.next(true);
        return new Part(scanner.header(), PLAIN, 0, scanner.position, size, 0, List.of());
    }

    private Part part(int depth, Parameterised otherwise) throws IOException {
        long start = position;
        Fields fields = header();
        long bodyStart = position;
        long linesBeforeBody = linesBefore;
        Parameterised type = fields.parameterised("Content-Type")
                .filter(given -> given.value().matches("[^/\\s]+/[^/\\s]+"))
                .orElse(otherwise);
        List<Part> children = new ArrayList<>();
        if (depth < MAX_DEPTH && Part.is(type, "multipart/") && type.get("boundary") != null) {
            multipart(depth, type, children);
        } else if (depth < MAX_DEPTH && ++parts <= MAX_PARTS && type.value().equalsIgnoreCase(MAIL.value())) {
            children.add(part(depth + 1, PLAIN));
        }
        skipToBoundary();
        // RFC 2046 section 5.1.1: the line end before a boundary belongs to the boundary.
        boolean gives = boundary >= 0 && position > bodyStart && position != afterClosing;
        return new Part(
                fields,
                type,
                start,
                bodyStart,
                position - (gives ? 2 : 0),
                linesBefore - linesBeforeBody - (gives ? 1 : 0),
                children);
    }

    private void multipart(int depth, Parameterised type, List<Part> children) throws IOException {
        String own = "--" + type.get("boundary");
        boundaries.add(own);
        findBoundary();
        int level = boundaries.size() - 1;
        boolean closed = false;
        for (skipToBoundary(); boundary == level && !closed; skipToBoundary()) {
            closed = line.indexOf("--", own.length()) == own.length();
            if (closed) {
                boundaries.removeLast();
            }
            next(true);
            if (closed) {
                afterClosing = position;
            } else if (++parts <= MAX_PARTS) {
                children.add(part(depth + 1, type.value().equalsIgnoreCase("multipart/digest") ? MAIL : PLAIN));
            }
        }
        if (!closed) {
            boundaries.removeLast();
        }
    }

    private Fields header() throws IOException {
        List<StringBuilder> texts = new ArrayList<>();
        while (length > 0 && boundary < 0) {
            if (length == 2 && isEnded) {
                next(true);
                break;
            }
            if (line.length() == length && length <= headerRoom) {
                headerRoom -= (int) length + 32;
                if (texts.isEmpty() || (line.charAt(0) != ' ' && line.charAt(0) != '\t')) {
                    texts.add(new StringBuilder());
                }
                texts.getLast().append(line);
            }
            next(true);
        }
        return new Fields(
                texts.stream().map(text -> Fields.Field.of(text.toString())).toList());
    }

    private void skipToBoundary() throws IOException {
        while (length > 0 && boundary < 0) {
            next(false);
        }
    }

    private void next(boolean mayBeHeader) throws IOException {
        position += length;
        linesBefore += isEnded ? 1 : 0;
        line.setLength(0);
        length = 0;
        isEnded = false;
        int kept = mayBeHeader ? Math.max(headerRoom, MAX_BOUNDARY_LINE) : MAX_BOUNDARY_LINE;
        for (int c; !isEnded && (c = in.read()) >= 0; isEnded = c == '\n') {
            if (length++ < kept && (mayBeHeader || length == 1 || line.charAt(0) == '-')) {
                line.append((char) c);
            }
        }
        findBoundary();
    }

    /** Of those that the line begins with, the longest, and of equals the innermost. */
    private void findBoundary() {
        boundary = -1;
        String text = line.length() > 2 && line.charAt(0) == '-' ? line.toString() : "";
        for (int i = 0; i < boundaries.size(); i++) {
            if (text.startsWith(boundaries.get(i))
                    && (boundary < 0
                            || boundaries.get(i).length()
                                    >= boundaries.get(boundary).length())) {
                boundary = i;
            }
        }
    }
}
