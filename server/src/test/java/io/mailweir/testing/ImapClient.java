package io.mailweir.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.link.net.Authorities;
import io.mailweir.link.net.Endpoint;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Speaks IMAP line by line. Text holds one character for each byte, and a literal reads as if it had been quoted. */
public final class ImapClient implements AutoCloseable {
    private static final Pattern LITERAL = Pattern.compile("\\{(\\d+)}$");

    private final Socket socket;
    private InputStream in;
    private OutputStream out;

    public ImapClient(Socket socket) throws IOException {
        this.socket = socket;
        in = new BufferedInputStream(socket.getInputStream());
        out = socket.getOutputStream();
    }

    public static ImapClient connect(Endpoint server) throws IOException {
        var client = new ImapClient(new Socket(((Endpoint.Tcp) server).host(), ((Endpoint.Tcp) server).port()));
        assertThat(client.line()).startsWith("* OK");
        return client;
    }

    public static ImapClient signIn(Endpoint server, String user, String password) throws IOException {
        ImapClient client = connect(server);
        client.ok("AUTHENTICATE PLAIN "
                + Base64.getEncoder().encodeToString(("\0" + user + "\0" + password).getBytes(UTF_8)));
        return client;
    }

    public ImapClient write(String text) throws IOException {
        out.write(text.getBytes(ISO_8859_1));
        return this;
    }

    /** Null at the end. */
    public String line() throws IOException {
        var line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                return null;
            }
            line.append((char) next);
        }
        String text = line.toString().stripTrailing();
        Matcher literal = LITERAL.matcher(text);
        return !literal.find()
                ? text
                : text.substring(0, literal.start())
                        + '"'
                        + new String(in.readNBytes(Integer.parseInt(literal.group(1))), ISO_8859_1)
                                .replace("\\", "\\\\")
                                .replace("\"", "\\\"")
                        + '"'
                        + line();
    }

    /** Every line of the answer, the tagged one last. */
    public List<String> say(String command) throws IOException {
        return write("t " + command + "\r\n").answer();
    }

    public List<String> answer() throws IOException {
        List<String> lines = new ArrayList<>();
        do {
            lines.add(requireNonNull(line(), lines::toString));
        } while (!lines.getLast().startsWith("t "));
        return lines;
    }

    /** The untagged lines of a command that must succeed. */
    public List<String> ok(String command) throws IOException {
        List<String> lines = say(command);
        assertThat(lines.removeLast()).as(command).startsWith("t OK");
        return lines;
    }

    public String result(String command) throws IOException {
        return say(command).getLast().substring(2);
    }

    public String append(String folderAndMore, String mail) throws IOException {
        return result("APPEND " + folderAndMore + " {" + mail.length() + "+}\r\n" + mail);
    }

    public ImapClient handshake(Path certificate) throws IOException {
        Socket secure = Authorities.trusting(certificate).getSocketFactory().createSocket(socket, "localhost", 0, true);
        in = new BufferedInputStream(secure.getInputStream());
        out = secure.getOutputStream();
        return this;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
