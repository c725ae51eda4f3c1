package io.mailweir.access.imap.syntax;

import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads a command after its tag. Throws {@link Input.Malformed}. */
public final class RequestParser {
    private static final DateTimeFormatter DATE_TIME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("d-MMM-uuuu HH:mm:ss Z")
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);

    private final Input in;

    private RequestParser(Input in) {
        this.in = in;
    }

    public static Request read(Input in) throws IOException {
        Request request = new RequestParser(in).request(in.space().keyword());
        if (!(request instanceof Request.Append)) {
            in.end();
        }
        return request;
    }

    private Request request(String verb) throws IOException {
        return switch (verb) {
            case "CAPABILITY", "NOOP", "LOGOUT", "STARTTLS", "NAMESPACE", "IDLE", "CHECK", "CLOSE", "UNSELECT" ->
                Request.Plain.valueOf(verb);
            case "LOGIN" -> new Request.Login(argument(), argument());
            case "AUTHENTICATE" -> new Request.Authenticate(in.space().keyword(), in.isAtEnd() ? null : argument());
            case "SELECT", "EXAMINE" -> new Request.Select(argument(), verb.equals("EXAMINE"));
            case "CREATE", "DELETE", "SUBSCRIBE", "UNSUBSCRIBE" -> new Request.Manage(verb, argument());
            case "RENAME" ->
                new Request.Manage(verb, List.of(argument(), argument()).getFirst());
            case "LIST", "LSUB" -> list(verb);
            case "STATUS" -> new Request.Status(argument(), in.space().list(in::keyword));
            case "APPEND" -> append();
            case "UID" -> onMessages(in.space().keyword(), true);
            default -> onMessages(verb, false);
        };
    }

    private Request onMessages(String verb, boolean byUid) throws IOException {
        return switch (verb) {
            case "EXPUNGE" -> new Request.Expunge(byUid ? choice(true) : Request.Choice.ALL);
            case "SEARCH" ->
                new Request.Find(in.takes(" CHARSET") ? argument() : "UTF-8", SearchKey.readAll(in.space()), byUid);
            case "FETCH" -> new Request.Fetch(choice(byUid), FetchItem.readAll(in.space()));
            case "STORE" -> store(choice(byUid));
            case "MOVE", "COPY" -> new Request.Move(choice(byUid), argument(), verb.equals("COPY"));
            default -> throw new Input.Malformed("Unknown command");
        };
    }

    private String argument() throws IOException {
        return in.space().string();
    }

    private Request.Choice choice(boolean byUid) {
        return new Request.Choice(NumberSet.read(in.space()), byUid);
    }

    /** RFC 6154 section 5.2 has clients use the options of RFC 5258. */
    private Request list(String verb) throws IOException {
        boolean specialOnly = false;
        if (in.space().sees('(')) {
            specialOnly = in.list(in::keyword).contains("SPECIAL-USE");
            in.space();
        }
        String reference = in.string();
        List<String> patterns = in.space().sees('(') ? in.list(in::string) : List.of(in.string());
        if (in.takes(" RETURN ")) {
            in.list(in::keyword);
        }
        return new Request.ListFolders(verb, reference, patterns, specialOnly);
    }

    private Request append() throws IOException {
        String folder = argument();
        List<String> flags = List.of();
        if (in.space().sees('(')) {
            flags = in.list(in::keyword);
            in.space();
        }
        Instant date = null;
        if (in.sees('"')) {
            try {
                date = OffsetDateTime.parse(in.string().strip(), DATE_TIME).toInstant();
            } catch (DateTimeParseException _) {
                throw new Input.Malformed("Expected a time such as \"05-Jan-2026 09:00:00 +0000\"");
            }
            in.space();
        }
        return new Request.Append(folder, flags, date, in.literal());
    }

    private Request store(Request.Choice choice) throws IOException {
        Request.Mode mode =
                in.space().takes("+") ? Request.Mode.ADD : in.takes("-") ? Request.Mode.REMOVE : Request.Mode.REPLACE;
        boolean silent = in.expect("FLAGS").takes(".SILENT");
        if (in.space().sees('(')) {
            return new Request.Store(choice, mode, silent, in.list(in::keyword));
        }
        List<String> flags = new ArrayList<>();
        do {
            flags.add(in.keyword());
        } while (in.takes(" "));
        return new Request.Store(choice, mode, silent, flags);
    }
}
