package io.mailweir.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mailweir.link.net.Endpoint;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

/** Stands before a real IMAP server on loopback, and changes its lines as other servers are known to answer. */
public final class ImapQuirks implements AutoCloseable {
    /** Returns the line to send in place of one that answers a command, or null for none. */
    public interface Quirk {
        String answer(String command, String line);
    }

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.ofLiteral("127.0.0.1"));
    private final AtomicInteger connections = new AtomicInteger();
    private volatile Quirk quirk = (_, line) -> line;

    public ImapQuirks(Endpoint.Tcp server) throws IOException {
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    connections.incrementAndGet();
                    var upstream = new Socket(server.host(), server.port());
                    var command = new AtomicReference<>("");
                    Thread.startVirtualThread(() -> copy(client, upstream, line -> {
                        command.set(line);
                        return line;
                    }));
                    Thread.startVirtualThread(() -> copy(upstream, client, line -> quirk.answer(command.get(), line)));
                }
            } catch (IOException _) {
                // It was closed.
            }
        });
    }

    private static void copy(Socket from, Socket to, UnaryOperator<String> change) {
        try (from;
                to) {
            var lines = new BufferedReader(new InputStreamReader(from.getInputStream(), ISO_8859_1));
            for (String line; (line = lines.readLine()) != null; ) {
                String changed = change.apply(line);
                if (changed != null) {
                    to.getOutputStream().write((changed + "\r\n").getBytes(ISO_8859_1));
                }
            }
        } catch (IOException _) {
            // Either side may hang up.
        }
    }

    public void set(Quirk next) {
        quirk = next;
    }

    public int connections() {
        return connections.get();
    }

    public Endpoint endpoint() {
        return new Endpoint.Tcp("127.0.0.1", listener.getLocalPort());
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
