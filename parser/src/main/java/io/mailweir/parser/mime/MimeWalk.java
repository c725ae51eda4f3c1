package io.mailweir.parser.mime;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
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

/** One pass over a mail, which hands each leaf to a visitor. It stops at the first limit, and says which. */
final class MimeWalk {
    interface Visitor {
        void visit(Part part, InputStream decodedContent) throws IOException;
    }

    private static final int MAX_DEPTH = 50;
    private static final int MAX_PARTS = 2_000;
    private static final int MAX_FIELD_BYTES = 256 << 10;
    private static final int MAX_HEADER_BYTES = 2 << 20;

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

    private final MimeTokenStream tokens = new MimeTokenStream(CONFIG, DecodeMonitor.SILENT, null);
    private final Visitor visitor;
    private final List<Header.Field> topFields = new ArrayList<>();
    private List<Header.Field> fields = topFields;
    private int depth;
    private int parts;
    private int headerBytes;

    MimeWalk(Visitor visitor) {
        this.visitor = visitor;
    }

    Header header() {
        return new Header(topFields);
    }

    /** Walks the mail and returns its problems. */
    List<String> over(InputStream raw) throws IOException {
        tokens.setRecursionMode(RecursionMode.M_NO_RECURSE);
        tokens.parse(raw);
        try {
            for (var state = tokens.getState(); state != EntityState.T_END_OF_STREAM; state = tokens.next()) {
                step(state);
            }
        } catch (LimitPassed e) {
            return List.of(e.getMessage() + ", and the rest was left out");
        } catch (MimeException | MimeIOException | MaxLineLimitException e) {
            return List.of(
                    "a header field is longer than " + (MAX_FIELD_BYTES >> 10) + " kB, and the rest was left out");
        }
        return topFields.isEmpty() ? List.of("this is not a mail: it has no header") : List.of();
    }

    private void step(EntityState state) throws IOException, LimitPassed {
        switch (state) {
            case T_START_BODYPART -> {
                fields = new ArrayList<>();
                check(++parts <= MAX_PARTS, "the mail has more than " + MAX_PARTS + " parts");
            }
            case T_FIELD -> add(tokens.getField());
            case T_START_MULTIPART -> check(++depth <= MAX_DEPTH, "parts are nested more than " + MAX_DEPTH + " deep");
            case T_END_MULTIPART -> depth--;
            case T_BODY -> {
                BodyDescriptor body = tokens.getBodyDescriptor();
                var part = new Part(new Header(fields), body.getMimeType(), body.getCharset());
                visitor.visit(part, tokens.getDecodedInputStream());
            }
            default -> {}
        }
    }

    private void add(Field field) throws LimitPassed {
        headerBytes += field.getRaw().length();
        check(headerBytes <= MAX_HEADER_BYTES, "the headers are longer than " + (MAX_HEADER_BYTES >> 20) + " MB");
        fields.add(new Header.Field(
                field.getNameLowerCase().strip(),
                Charsets.withoutNul(field.getBody()).strip()));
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
