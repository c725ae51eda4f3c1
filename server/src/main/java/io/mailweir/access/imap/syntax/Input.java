package io.mailweir.access.imap.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the tokens of commands. Text holds one character for each byte. */
public final class Input {
    /** The command breaks the grammar or a limit, and the session goes on. */
    public static final class Malformed extends RuntimeException {
        public Malformed(String cause) {
            super(cause, null, false, false);
        }
    }

    /** The command is past a limit, and where the next one begins cannot be told. */
    public static final class Overlong extends IOException {
        Overlong(int limit) {
            super("A command may have " + limit + " bytes");
        }
    }

    /** Takes the bytes of a literal. */
    public interface Sink {
        void write(byte[] bytes, int offset, int length);
    }

    /** The announcement of a literal, whose bytes have not been read. */
    public record Literal(long size, boolean waits) {}

    private static final Pattern LITERAL = Pattern.compile("\\{(\\d{1,18})(\\+?)}$");

    private final InputStream in;
    private final Output out;
    private String line = "";
    private int at;
    private int limit;
    private int room;

    public Input(InputStream in, Output out) {
        this.in = in;
        this.out = out;
    }

    /** Reads the first line of a command, which may have so many bytes with all its literals but for a mail. */
    public void begin(int maxBytes) throws IOException {
        limit = maxBytes;
        room = maxBytes;
        nextLine();
    }

    /** A line by itself, as the answer to a continuation. */
    public String wholeLine() throws IOException {
        nextLine();
        at = line.length();
        return line;
    }

    private void nextLine() throws IOException {
        var text = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            if (--room < 0) {
                throw new Overlong(limit);
            }
            text.append((char) next);
        }
        line = text.toString().stripTrailing();
        at = 0;
    }

    boolean isAtEnd() {
        return at == line.length();
    }

    boolean sees(char c) {
        return !isAtEnd() && line.charAt(at) == c;
    }

    boolean seesAny(String chars) {
        return !isAtEnd() && chars.indexOf(line.charAt(at)) >= 0;
    }

    /** Takes a text, in any letter case, if it comes next. */
    boolean takes(String text) {
        boolean found = line.regionMatches(true, at, text, 0, text.length());
        at += found ? text.length() : 0;
        return found;
    }

    Input expect(String text) {
        if (!takes(text)) {
            throw new Malformed(text.equals(" ") ? "An argument is missing" : "Expected " + text);
        }
        return this;
    }

    Input space() {
        return expect(" ");
    }

    public void end() {
        if (!isAtEnd()) {
            throw new Malformed("Too many arguments");
        }
    }

    /** One or more characters that are visible and not among these. */
    String word(String stops) {
        int start = at;
        while (!isAtEnd() && line.charAt(at) > ' ' && line.charAt(at) != 0x7f && stops.indexOf(line.charAt(at)) < 0) {
            at++;
        }
        if (at == start) {
            throw new Malformed("An argument is missing or malformed");
        }
        return line.substring(start, at);
    }

    /** In upper case. */
    String keyword() {
        return word("(){\"[]<").toUpperCase(Locale.ROOT);
    }

    public String tag() {
        return word("(){%*\"\\+");
    }

    long number() {
        int start = at;
        while (seesAny("0123456789")) {
            at++;
        }
        if (at == start || at - start > 10 || Long.parseLong(line, start, at, 10) > 0xffff_ffffL) {
            throw new Malformed("Expected a number of 32 bits");
        }
        return Long.parseLong(line, start, at, 10);
    }

    /** An atom, a quoted string or a literal, read as UTF-8. */
    String string() throws IOException {
        var text = new StringBuilder();
        if (sees('{')) {
            Literal literal = literal();
            if (literal.size() > room) {
                throw new Malformed(requireNonNull(new Overlong(limit).getMessage()));
            }
            room -= (int) literal.size();
            read(literal, (bytes, offset, length) -> text.append(new String(bytes, offset, length, ISO_8859_1)));
        } else if (takes("\"")) {
            while (!takes("\"")) {
                takes("\\");
                if (isAtEnd()) {
                    throw new Malformed("A quote is not closed");
                }
                text.append(line.charAt(at++));
            }
        } else {
            text.append(word("(){\""));
        }
        return new String(text.toString().getBytes(ISO_8859_1), UTF_8);
    }

    /** Items between parentheses. */
    <T> List<T> list(Item<T> item) throws IOException {
        expect("(");
        List<T> items = new ArrayList<>();
        while (!takes(")")) {
            if (!items.isEmpty()) {
                space();
            }
            items.add(item.read());
        }
        return items;
    }

    interface Item<T> {
        T read() throws IOException;
    }

    Literal literal() {
        Matcher form = LITERAL.matcher(line).region(at, line.length());
        if (!form.matches()) {
            throw new Malformed("Expected a literal");
        }
        return literal(form);
    }

    private static Literal literal(Matcher form) {
        return new Literal(Long.parseLong(form.group(1)), form.group(2).isEmpty());
    }

    /** Passes a literal on, and goes to the line after it. */
    public void read(Literal literal, Sink sink) throws IOException {
        if (literal.waits()) {
            out.line("+ Go ahead").flush();
        }
        byte[] buffer = new byte[(int) Math.min(literal.size(), 16 << 10)];
        for (long left = literal.size(); left > 0; ) {
            int count = in.read(buffer, 0, (int) Math.min(left, buffer.length));
            if (count < 0) {
                throw new EOFException();
            }
            sink.write(buffer, 0, count);
            left -= count;
        }
        nextLine();
    }

    /** Drops the rest of a refused command. RFC 7888 section 3: a literal that does not wait is on its way, and must not be taken for commands. */
    public void skipRest(long maxLiteralBytes) throws IOException {
        for (Matcher form = LITERAL.matcher(line);
                form.find() && !literal(form).waits();
                form = LITERAL.matcher(line)) {
            if (literal(form).size() > maxLiteralBytes) {
                throw new Overlong((int) Math.min(maxLiteralBytes, Integer.MAX_VALUE));
            }
            read(literal(form), (_, _, _) -> {});
        }
        line = "";
        at = 0;
    }
}
