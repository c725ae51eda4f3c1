package io.mailweir.parser.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.james.mime4j.MimeException;
import org.apache.james.mime4j.MimeIOException;
import org.apache.james.mime4j.codec.DecodeMonitor;
import org.apache.james.mime4j.io.MaxLineLimitException;
import org.apache.james.mime4j.stream.BodyDescriptor;
import org.apache.james.mime4j.stream.EntityState;
import org.apache.james.mime4j.stream.Field;
import org.apache.james.mime4j.stream.MimeConfig;
import org.apache.james.mime4j.stream.MimeTokenStream;
import org.apache.james.mime4j.stream.RecursionMode;
import org.jspecify.annotations.Nullable;

/** One pass over a mail, which hands each leaf to a visitor. It stops at the first limit, and says which. */
final class MimeWalk {
    interface Visitor {
        void visit(Part part, InputStream decodedContent) throws IOException;
    }

    private static final int MAX_DEPTH = 50;
    private static final int MAX_PARTS = 2_000;
    private static final int MAX_FIELD_BYTES = 256 << 10;
    static final int MAX_HEADER_BYTES = 2 << 20;
    private static final int MAX_FIELDS = 20_000;
    private static final int MAX_UNDIVIDED_BYTES = 8 << 20;
    private static final int MAX_PREAMBLE_BYTES = 16 << 10;
    private static final int BOUNDARY_SEARCH_BYTES = 16 << 10;

    private static final Pattern DELIMITER =
            Pattern.compile("^--([ -~&&[^\"\\\\]]{1,200}+)\r?+\n(?i:content-)", Pattern.MULTILINE);

    private static final MimeConfig CONFIG = MimeConfig.copy(MimeConfig.PERMISSIVE)
            .setMaxLineLen(MAX_FIELD_BYTES)
            .setMaxHeaderLen(MAX_FIELD_BYTES)
            .setMaxHeaderCount(-1)
            .setMaxContentLen(-1)
            .setMaxTotalHeaderCount(-1)
            .setMaxTotalHeaderLen(-1)
            .setMaxPartCount(-1)
            .setMaxNestingDepth(-1)
            .build();

    private final Visitor visitor;
    private final List<Header.Field> topFields = new ArrayList<>();
    private List<Header.Field> fields = topFields;
    private int depth;
    private int parts;
    private int fieldCount;
    private int headerBytes;
    private boolean guessedBoundary;
    private byte[] preamble = {};

    /** What stood before the first part of the multipart that has just begun. It is all there is if no part follows. */
    private byte @Nullable [] undivided;

    MimeWalk(Visitor visitor) {
        this.visitor = visitor;
    }

    Header header() {
        return new Header(topFields);
    }

    String preamble() {
        return Charsets.withoutNul(Charsets.decode(preamble, null));
    }

    /** Walks the mail and returns its problems. */
    List<String> over(InputStream raw) throws IOException {
        try {
            walk(raw);
        } catch (LimitPassed e) {
            return List.of(e.getMessage() + ", and the rest was left out");
        } catch (MimeException | MimeIOException | MaxLineLimitException e) {
            return List.of(
                    "a header field is longer than " + (MAX_FIELD_BYTES >> 10) + " kB, and the rest was left out");
        }
        return topFields.isEmpty() ? List.of("this is not a mail: it has no header") : List.of();
    }

    private void walk(InputStream entity) throws IOException, MimeException, LimitPassed {
        var tokens = new MimeTokenStream(CONFIG, DecodeMonitor.SILENT, null);
        tokens.setRecursionMode(RecursionMode.M_NO_RECURSE);
        tokens.parse(entity);
        for (var state = tokens.getState(); state != EntityState.T_END_OF_STREAM; state = tokens.next()) {
            switch (state) {
                case T_FIELD -> add(tokens.getField());
                case T_BODY -> leaf(tokens.getBodyDescriptor(), tokens.getDecodedInputStream());
                case T_START_MULTIPART ->
                    check(++depth <= MAX_DEPTH, "parts are nested more than " + MAX_DEPTH + " deep");
                case T_PREAMBLE -> undivided = tokens.getInputStream().readNBytes(MAX_UNDIVIDED_BYTES);
                case T_START_BODYPART -> {
                    preamble = parts == 0 && undivided != null
                            ? Arrays.copyOf(undivided, Math.min(undivided.length, MAX_PREAMBLE_BYTES))
                            : preamble;
                    undivided = null;
                    fields = new ArrayList<>();
                    check(++parts <= MAX_PARTS, "the mail has more than " + MAX_PARTS + " parts");
                }
                case T_END_MULTIPART -> endMultipart();
                default -> {}
            }
        }
    }

    private void leaf(BodyDescriptor body, InputStream content) throws IOException, MimeException, LimitPassed {
        var header = new Header(fields);
        if (requireNonNullElse(header.first("content-type"), "").regionMatches(true, 0, "multipart/", 0, 10)) {
            divide(content); // it names no boundary
        } else {
            visitor.visit(new Part(header, body.getMimeType(), body.getCharset()), content);
        }
    }

    private void endMultipart() throws IOException, MimeException, LimitPassed {
        depth--;
        byte[] content = undivided;
        undivided = null;
        if (content != null) {
            divide(new ByteArrayInputStream(content)); // its boundary never came
            check(
                    content.length < MAX_UNDIVIDED_BYTES,
                    "more than " + (MAX_UNDIVIDED_BYTES >> 20) + " MB stand outside any part");
        }
    }

    /** Divides a broken multipart at the first line that looks like a boundary, and else takes it for text. */
    private void divide(InputStream content) throws IOException, MimeException, LimitPassed {
        byte[] head = content.readNBytes(BOUNDARY_SEARCH_BYTES);
        var whole = new SequenceInputStream(new ByteArrayInputStream(head), CloseShieldInputStream.wrap(content));
        Matcher delimiter = DELIMITER.matcher(new String(head, ISO_8859_1));
        if (guessedBoundary || !delimiter.find()) {
            visitor.visit(new Part(new Header(List.of()), "text/plain", null), whole);
            return;
        }
        guessedBoundary = true;
        fields = new ArrayList<>();
        // What stands before that line becomes a first part, of plain text.
        String boundary = delimiter.group(1).strip();
        String opening = "Content-Type: multipart/mixed; boundary=\"" + boundary + "\"\n\n";
        boolean hasText = !new String(head, 0, delimiter.start(), ISO_8859_1).isBlank();
        walk(new SequenceInputStream(
                new ByteArrayInputStream((hasText ? opening + "--" + boundary + "\n\n" : opening).getBytes(US_ASCII)),
                whole));
    }

    private void add(Field field) throws LimitPassed {
        headerBytes += field.getRaw().length();
        check(headerBytes <= MAX_HEADER_BYTES, "the headers are longer than " + (MAX_HEADER_BYTES >> 20) + " MB");
        check(++fieldCount <= MAX_FIELDS, "the headers have more than " + MAX_FIELDS + " fields");
        fields.add(new Header.Field(
                field.getNameLowerCase().strip(),
                () -> Charsets.withoutNul(field.getBody()).strip()));
    }

    private static void check(boolean withinLimit, String problem) throws LimitPassed {
        if (!withinLimit) {
            throw new LimitPassed(problem);
        }
    }

    private static final class LimitPassed extends Exception {
        LimitPassed(String problem) {
            super(problem, null, false, false);
        }
    }
}
